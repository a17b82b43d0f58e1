/* The least float and its position, by a combiner over a grid. The size is the length. */
#include "peers/ordered.h"
#include "position_of_least.sk.h"
#include "problem.h"

static const row rows[] = {
    {"1000", SUITE_CPU, {1000}, ROW_OVERHEAD}, {"2^16", SUITE_CPU, {1 << 16}, ROW_PLAIN},
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN}, {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^16", SUITE_GPU, {1 << 16}, ROW_PLAIN}, {"2^22", SUITE_GPU, {1 << 22}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN}, {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, 0, 1},
                      {ARRAY_VALUE, SK_FLOAT, sk_shape1(1), 0, 0},
                      {ARRAY_VALUE, SK_INT, sk_shape1(1), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_position_of_least, function);
    peer(size[0], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    sk_stream *const grid = sk_stream_grid(sk_shape1((size_t)size[0]));
    const sk_status status =
        position_of_least(arrays[0].stream, grid, arrays[1].data, arrays[2].data);
    sk_stream_free(grid);
    return status;
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_position_of_least",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
