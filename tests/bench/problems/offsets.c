/* A scan of ints. The size is the length. */
#include "offsets.sk.h"
#include "peers/ordered.h"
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
                      {ARRAY_INPUT, SK_INT, shape, 0, 8},
                      {ARRAY_OUTPUT, SK_INT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_offsets, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return offsets(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_offsets",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
