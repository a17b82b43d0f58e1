/* Three results for each row, from one kernel. The sizes are the rows and the columns. */
#include "problem.h"
#include "row_statistics.sk.h"

static const row rows[] = {
    {"1024x1024", SUITE_CPU, {1024, 1024}, ROW_PLAIN},
    {"8192x8192", SUITE_CPU, {8192, 8192}, ROW_PLAIN},
    {"2^19x100", SUITE_CPU, {1 << 19, 100}, ROW_PLAIN},
    {"16384x16384", SUITE_GPU, {16384, 16384}, ROW_PLAIN},
    {"2^21x100", SUITE_GPU, {1 << 21, 100}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t height = (size_t)size[0];
    const array_plan result = {ARRAY_OUTPUT, SK_FLOAT, sk_shape2(height, 1), 0, 0};
    return (plan){.arrays = {{ARRAY_INPUT, SK_FLOAT, sk_shape2(height, (size_t)size[1]), 0, 1},
                             result,
                             result,
                             result}};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_row_statistics, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return row_statistics(arrays[0].stream, arrays[1].stream, arrays[2].stream, arrays[3].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_row_statistics",
    .allowed = {.error = 1e-3},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
