/* The 5 x 5 convolution of a square image. The size is its side. */
#include "convolution.sk.h"
#include "problem.h"

static const row rows[] = {
    {"2048", SUITE_CPU, {2048}, ROW_PLAIN},
    {"16384", SUITE_GPU, {16384}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape2((size_t)size[0], (size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, 0, 1},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape2(5, 5), -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_convolve, function);
    peer(size[0], size[0], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return convolve(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_convolve",
    .allowed = {.error = 1e-5},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
