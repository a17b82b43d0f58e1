/* The saxpy sample, on float4. The size is the number of floats. */
#include "problem.h"
#include "saxpy.sk.h"

static const row rows[] = {
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN},
    {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0] / 4);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT4, shape, -1, 1},
                      {ARRAY_INPUT, SK_FLOAT4, shape, -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT4, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_saxpy, function);
    peer(size[0], 2.5F, arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return saxpy(2.5F, arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_saxpy",
    .allowed = {.error = 1e-6},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
