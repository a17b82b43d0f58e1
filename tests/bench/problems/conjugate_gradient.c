/* So many iterations on a grid's Laplacian. The sizes are the members of a `grid_stencil`. */
#include "conjugate_gradient.sk.h"
#include "problem.h"

enum { ITERATIONS = 25 };

static const row rows[] = {
    {"5-point-100", SUITE_CPU, {100, 2}, ROW_PLAIN},
    {"5-point-1000", SUITE_CPU, {1000, 2}, ROW_PLAIN},
    {"7-point-128", SUITE_CPU, {128, 3}, ROW_PLAIN},
    {"27-point-64", SUITE_CPU, {64, 3, true}, ROW_PLAIN},
    {"5-point-300", SUITE_GPU, {300, 2}, ROW_PLAIN},
    {"5-point-1000", SUITE_GPU, {1000, 2}, ROW_PLAIN},
    {"7-point-160", SUITE_GPU, {160, 3}, ROW_PLAIN},
    {"27-point-100", SUITE_GPU, {100, 3, true}, ROW_PLAIN},
    {0},
};

static grid_stencil grid_of(const int *size) {
    return (grid_stencil){size[0], size[1], size[2]};
}

static int order_of(const int *size) {
    return size[0] * size[0] * (size[1] == 3 ? size[0] : 1);
}

static plan describe(const int *size) {
    const size_t order = (size_t)order_of(size);
    const size_t entries = data_laplacian(grid_of(size), NULL, NULL, NULL);
    return (plan){.arrays = {{ARRAY_INPUT, SK_DOUBLE, sk_shape1(entries), 0, 0},
                             {ARRAY_INPUT, SK_INT, sk_shape1(entries), 0, 0},
                             {ARRAY_INPUT, SK_INT, sk_shape1(order + 1), 0, 0},
                             {ARRAY_INPUT, SK_DOUBLE, sk_shape1(order), -1, 1},
                             {ARRAY_OUTPUT, SK_DOUBLE, sk_shape1(order), 0, 0},
                             {ARRAY_SCRATCH, SK_DOUBLE, sk_shape1(3 * order), 0, 0}},
                  .flops = ITERATIONS * (double)(2 * entries + 10 * order)};
}

static void fill(const int *size, void *const *arrays) {
    data_laplacian(grid_of(size), arrays[0], arrays[1], arrays[2]);
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_solve, function);
    const sparse_matrix a = {order_of(size), arrays[0].data, arrays[1].data, arrays[2].data};
    peer(ITERATIONS, 0, a, arrays[3].data, arrays[4].data, arrays[5].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    int32_t iterations = 0;
    return solve(ITERATIONS, 0, arrays[0].stream, arrays[1].stream, arrays[2].stream,
                 arrays[3].stream, arrays[4].stream, &iterations);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_solve",
    .allowed = {.error = 1e-9},
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
