/* A sparse matrix times a vector. The sizes are the members of a `sparsity`, in their order. */
#include "mod2as.sk.h"
#include "problem.h"

enum { BAND = 1024 };

static const row rows[] = {
    {"16", SUITE_CPU, {1 << 18, 16, BAND}, ROW_PLAIN},
    {"64", SUITE_CPU, {1 << 16, 64, BAND}, ROW_PLAIN},
    {"16-uneven", SUITE_CPU, {1 << 18, 16, BAND, true}, ROW_PLAIN},
    {"16-random", SUITE_CPU, {1 << 18, 16, 1 << 18}, ROW_PLAIN},
    {"16", SUITE_GPU, {1 << 22, 16, BAND}, ROW_PLAIN},
    {"16-random", SUITE_GPU, {1 << 22, 16, 1 << 22}, ROW_PLAIN},
    {"64", SUITE_GPU, {1 << 20, 64, BAND}, ROW_PLAIN},
    {"64-random", SUITE_GPU, {1 << 20, 64, 1 << 20}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t order = (size_t)size[0];
    const size_t entries = order * (size_t)size[1];
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_REAL, sk_shape1(entries), -1, 1},
                      {ARRAY_INPUT, SK_INT, sk_shape1(entries), 0, 0},
                      {ARRAY_INPUT, SK_INT, sk_shape1(order + 1), 0, 0},
                      {ARRAY_INPUT, SK_REAL, sk_shape1(order), -1, 1},
                      {ARRAY_OUTPUT, SK_REAL, sk_shape1(order), 0, 0},
                  }};
}

static void fill(const int *size, void *const *arrays) {
    data_sparse((sparsity){size[0], size[1], size[2], size[3]}, arrays[2], arrays[1]);
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_spmv, function);
    peer(size[0], arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data, arrays[4].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return spmv(arrays[0].stream, arrays[1].stream, arrays[2].stream, arrays[3].stream,
                arrays[4].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_spmv",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
