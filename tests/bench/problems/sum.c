/* The sum of floats. The size is the length. The tolerance is for the peers' running sums. */
#include "problem.h"
#include "sum.sk.h"

static const row rows[] = {
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN},
    {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1((size_t)size[0]), 0, 1},
                      {ARRAY_VALUE, SK_FLOAT, sk_shape1(1), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_sum, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return sum(arrays[0].stream, arrays[1].data);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_sum",
    .allowed = {.error = 1e-3},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
