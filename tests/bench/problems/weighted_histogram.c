/* Sums of weights on a square grid. The sizes are the points and the side. */
#include "peers/scatters.h"
#include "problem.h"
#include "weighted_histogram.sk.h"

static const row rows[] = {
    {"2^23x4^2", SUITE_CPU, {1 << 23, 4}, ROW_PLAIN},
    {"2^23x64^2", SUITE_CPU, {1 << 23, 64}, ROW_PLAIN},
    {"2^23x1024^2", SUITE_CPU, {1 << 23, 1024}, ROW_PLAIN},
    {"2^22x4^2", SUITE_GPU, {1 << 22, 4}, ROW_PLAIN},
    {"2^26x64^2", SUITE_GPU, {1 << 26, 64}, ROW_PLAIN},
    {"2^26x1024^2", SUITE_GPU, {1 << 26, 1024}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT2, sk_shape1((size_t)size[0]), 0, 0.99999},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1((size_t)size[0]), 0, 1},
                      {ARRAY_IN_PLACE, SK_FLOAT, sk_shape2((size_t)size[1], (size_t)size[1]), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_weighted_histogram, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return weighted_histogram(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_weighted_histogram",
    .allowed = {.error = 1e-3},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
