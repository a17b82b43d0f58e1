/* The whole Mandelbrot set. The sizes are the width, the height and the limit of steps.
 *
 * At the edge of the set, one fused multiply-add changes the count. */
#include "mandelbrot.sk.h"
#include "problem.h"

static const float left = -2;
static const float top = 1.125F;
static const float span = 3;

static const row rows[] = {
    {"1024", SUITE_CPU, {1024, 768, 256}, ROW_SCALING},
    {"8192", SUITE_GPU, {8192, 6144, 256}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_OUTPUT, SK_INT, sk_shape2((size_t)size[1], (size_t)size[0]), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_mandelbrot, function);
    peer(size[0], size[1], left, top, span / (float)size[0], size[2], arrays[0].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    return mandelbrot(left, top, span / (float)size[0], size[2], arrays[0].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_mandelbrot",
    .allowed = {.outliers = 0.01},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
