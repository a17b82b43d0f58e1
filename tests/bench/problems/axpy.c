/* y += a x on floats, in place as in BLAS. The size is the length. */
#include "axpy.sk.h"
#include "problem.h"

static const row rows[] = {
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN},
    {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^28", SUITE_GPU, {1 << 28}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, -1, 1},
                      {ARRAY_IN_PLACE, SK_FLOAT, shape, -1, 1},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_axpy, function);
    peer(size[0], 2.5F, arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return axpy(2.5F, arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_axpy",
    .allowed = {.error = 1e-6},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
