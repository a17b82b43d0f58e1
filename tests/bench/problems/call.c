/* The cost of a call: saxpy on a few floats, beside a loop without threads or a queued launch. */
#include "call.sk.h"
#include "problem.h"

static const row rows[] = {
    {"16", SUITE_CPU, {16}, ROW_OVERHEAD},
    {"1000", SUITE_CPU, {1000}, ROW_OVERHEAD},
    {"10000", SUITE_CPU, {10000}, ROW_OVERHEAD},
    {"16", SUITE_GPU, {16}, ROW_OVERHEAD},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, -1, 1},
                      {ARRAY_INPUT, SK_FLOAT, shape, -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_small_saxpy, function);
    peer(size[0], 2.5F, arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return small_saxpy(2.5F, arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_small_saxpy",
    .allowed = {.error = 1e-6},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
