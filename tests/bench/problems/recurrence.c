/* A linear recurrence, as a scan with a combiner. The size is the length. */
#include "peers/ordered.h"
#include "problem.h"
#include "recurrence.sk.h"

static const row rows[] = {
    {"1000", SUITE_CPU, {1000}, ROW_OVERHEAD}, {"2^16", SUITE_CPU, {1 << 16}, ROW_PLAIN},
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN}, {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^16", SUITE_GPU, {1 << 16}, ROW_PLAIN}, {"2^22", SUITE_GPU, {1 << 22}, ROW_PLAIN},
    {"2^27", SUITE_GPU, {1 << 27}, ROW_PLAIN}, {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT2, shape, -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT2, shape, 0, 0},
                  }};
}

/* Factors of 1 and -1 keep the products from passing through the subnormal numbers. */
static void fill(const int *size, void *const *arrays) {
    sk_float2 *const steps = arrays[0];
    for (int i = 0; i < size[0]; i++)
        steps[i].x = steps[i].x < 0 ? -1 : 1;
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_recurrence, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return recurrence(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_recurrence",
    .allowed = {.error = 1e-2},
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
