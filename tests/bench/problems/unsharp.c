/* The unsharp mask of an image. The sizes are its width and height. */
#include "problem.h"
#include "unsharp.sk.h"

static const float amount = 0.6F;

static const row rows[] = {
    {"100", SUITE_CPU, {100, 100}, ROW_PLAIN},
    {"1920x1080", SUITE_CPU, {1920, 1080}, ROW_PLAIN},
    {"6000x4000", SUITE_CPU, {6000, 4000}, ROW_PLAIN},
    {"1920x1080", SUITE_GPU, {1920, 1080}, ROW_PLAIN},
    {"6001x4001", SUITE_GPU, {6001, 4001}, ROW_PLAIN},
    {"8192", SUITE_GPU, {8192, 8192}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape2((size_t)size[1], (size_t)size[0]);
    return (plan){.arrays = {{ARRAY_INPUT, SK_FLOAT, shape, 0, 1},
                             {ARRAY_SCRATCH, SK_FLOAT, shape, 0, 0},
                             {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0}},
                  .flops = 39.0 * size[0] * size[1]};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_unsharp, function);
    peer(size[0], size[1], amount, arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return unsharp(amount, arrays[0].stream, arrays[2].stream);
}

static sk_status call_in_steps(const int *size, const argument *arrays) {
    (void)size;
    sk_status status = blur_x(arrays[0].stream, arrays[1].stream);
    status = status == SK_OK ? blur_y(arrays[1].stream, arrays[2].stream) : status;
    return status == SK_OK ? sharpen(amount, arrays[0].stream, arrays[2].stream, arrays[2].stream)
                           : status;
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_unsharp",
    .allowed = {.error = 1e-5},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
    .call_in_steps = call_in_steps,
};
