/* A scan of floats. The size is the length. The tolerance is for the peers' running sums. */
#include "peers/ordered.h"
#include "prefix_sums.sk.h"
#include "problem.h"

static const row rows[] = {
    {"16", SUITE_CPU, {16}, ROW_OVERHEAD},
    {"1000", SUITE_CPU, {1000}, ROW_OVERHEAD},
    {"2^16", SUITE_CPU, {1 << 16}, ROW_PLAIN},
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN},
    {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^16", SUITE_GPU, {1 << 16}, ROW_PLAIN},
    {"2^22", SUITE_GPU, {1 << 22}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_prefix_sums, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return prefix_sums(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_prefix_sums",
    .allowed = {.error = 1e-2},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
