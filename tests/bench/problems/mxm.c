/* The product of two square matrices. The size is their order. */
#include "mod2am.sk.h"
#include "problem.h"

static const row rows[] = {
    {"1024", SUITE_CPU, {1024}, ROW_SCALING},
    {"1000", SUITE_CPU, {1000}, ROW_PLAIN},
    {"1023", SUITE_CPU, {1023}, ROW_PLAIN},
    {"4096", SUITE_GPU, {4096}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape2((size_t)size[0], (size_t)size[0]);
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_REAL, shape, -1, 1},
                          {ARRAY_INPUT, SK_REAL, shape, -1, 1},
                          {ARRAY_OUTPUT, SK_REAL, shape, 0, 0},
                      },
                  .flops = 2.0 * size[0] * size[0] * size[0]};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_mxm, function);
    peer(size[0], size[0], size[0], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return mxm(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_mxm",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
