/* A histogram of bytes. The sizes are the length, and whether all are alike. */
#include "byte_histogram.sk.h"
#include "peers/scatters.h"
#include "problem.h"

static const row rows[] = {
    {"2^24", SUITE_CPU, {1 << 24}, ROW_PLAIN},
    {"2^24_one_bin", SUITE_CPU, {1 << 24, 1}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN},
    {"2^28_one_bin", SUITE_GPU, {1 << 28, 1}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_UCHAR, sk_shape1((size_t)size[0]), 0, size[1] ? 0 : 256},
                      {ARRAY_IN_PLACE, SK_UINT, sk_shape1(256), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_byte_histogram, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return byte_histogram(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_byte_histogram",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
