/* Sixteen planes into one array. The size is the length of a plane. */
#include "interleave.sk.h"
#include "peers/scatters.h"
#include "problem.h"

static const row rows[] = {
    {"5000", SUITE_CPU, {5000}, ROW_PLAIN},
    {"4000000", SUITE_CPU, {4000000}, ROW_PLAIN},
    {"2^24", SUITE_GPU, {1 << 24}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape2(16, (size_t)size[0]), 0, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, sk_shape1(16 * (size_t)size[0]), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_interleave, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    return interleave(sk_shape1((size_t)size[0]), arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_interleave",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
