/* The sums of square boxes of floats. The sizes are the rows, the columns and a box's side. */
#include "box_sums.sk.h"
#include "problem.h"

static const row rows[] = {
    {"2x2-small", SUITE_CPU, {1024, 1024, 2}, ROW_PLAIN},
    {"2x2", SUITE_CPU, {8192, 8192, 2}, ROW_PLAIN},
    {"5x5", SUITE_CPU, {8000, 8000, 5}, ROW_PLAIN},
    {"16x16", SUITE_CPU, {8192, 8192, 16}, ROW_PLAIN},
    {"2x2", SUITE_GPU, {16384, 16384, 2}, ROW_PLAIN},
    {"16x16", SUITE_GPU, {16384, 16384, 16}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t height = (size_t)size[0];
    const size_t width = (size_t)size[1];
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape2(height, width), 0, 1},
                      {ARRAY_OUTPUT, SK_FLOAT,
                       sk_shape2(height / (size_t)size[2], width / (size_t)size[2]), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_box_sums, function);
    peer(size[0], size[1], size[2], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return box_sums(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_box_sums",
    .allowed = {.error = 1e-3},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
