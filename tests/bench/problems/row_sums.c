/* The sum of each row of floats. The sizes are the rows and the columns. */
#include "box_sums.sk.h"
#include "problem.h"

static const row rows[] = {
    {"1024x1024", SUITE_CPU, {1024, 1024}, ROW_PLAIN},
    {"8192x8192", SUITE_CPU, {8192, 8192}, ROW_PLAIN},
    {"2^19x100", SUITE_CPU, {1 << 19, 100}, ROW_PLAIN},
    {"2^22x16", SUITE_CPU, {1 << 22, 16}, ROW_PLAIN},
    {"2^22x3", SUITE_CPU, {1 << 22, 3}, ROW_PLAIN},
    {"16x2^22", SUITE_CPU, {16, 1 << 22}, ROW_PLAIN},
    {"16384x16384", SUITE_GPU, {16384, 16384}, ROW_PLAIN},
    {"2^21x100", SUITE_GPU, {1 << 21, 100}, ROW_PLAIN},
    {"2^24x16", SUITE_GPU, {1 << 24, 16}, ROW_PLAIN},
    {"16x2^24", SUITE_GPU, {16, 1 << 24}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t height = (size_t)size[0];
    const size_t width = (size_t)size[1];
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape2(height, width), 0, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, sk_shape2(height, 1), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_row_sums, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return box_sums(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_row_sums",
    .allowed = {.error = 1e-3},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
