/* A histogram of floats. The sizes are the length, the bins, and whether all fall in one bin. */
#include "histogram.sk.h"
#include "peers/scatters.h"
#include "problem.h"

static const row rows[] = {
    {"1000x16", SUITE_CPU, {1000, 16}, ROW_OVERHEAD},
    {"2^24x8", SUITE_CPU, {1 << 24, 8}, ROW_PLAIN},
    {"2^24x256", SUITE_CPU, {1 << 24, 256}, ROW_PLAIN},
    {"2^24x256_one_bin", SUITE_CPU, {1 << 24, 256, 1}, ROW_PLAIN},
    {"2^24x2^16", SUITE_CPU, {1 << 24, 1 << 16}, ROW_PLAIN},
    {"2^24x2^24", SUITE_CPU, {1 << 24, 1 << 24}, ROW_PLAIN},
    {"2^16x256", SUITE_GPU, {1 << 16, 256}, ROW_PLAIN},
    {"2^28x8", SUITE_GPU, {1 << 28, 8}, ROW_PLAIN},
    {"2^28x256", SUITE_GPU, {1 << 28, 256}, ROW_PLAIN},
    {"2^28x256_one_bin", SUITE_GPU, {1 << 28, 256, 1}, ROW_PLAIN},
    {"2^26x4096", SUITE_GPU, {1 << 26, 4096}, ROW_PLAIN},
    {"2^26x2^16", SUITE_GPU, {1 << 26, 1 << 16}, ROW_PLAIN},
    {"2^26x2^16_one_bin", SUITE_GPU, {1 << 26, 1 << 16, 1}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){
        .arrays = {
            {ARRAY_INPUT, SK_FLOAT, sk_shape1((size_t)size[0]), 0, size[2] ? 1e-6 : 0.99999},
            {ARRAY_IN_PLACE, SK_UINT, sk_shape1((size_t)size[1]), 0, 0},
        }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_histogram, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return histogram(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_histogram",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
