/* The entry with the least value, by a combiner. The size is the length. */
#include "argmin.sk.h"
#include "peers/ordered.h"
#include "problem.h"

static const row rows[] = {
    {"16", SUITE_CPU, {16}, ROW_OVERHEAD},
    {"1000", SUITE_CPU, {1000}, ROW_OVERHEAD},
    {"2^16", SUITE_CPU, {1 << 16}, ROW_PLAIN},
    {"2^20", SUITE_CPU, {1 << 20}, ROW_PLAIN},
    {"2^26", SUITE_CPU, {1 << 26}, ROW_PLAIN},
    {"2^16", SUITE_GPU, {1 << 16}, ROW_PLAIN},
    {"2^22", SUITE_GPU, {1 << 22}, ROW_PLAIN},
    {"2^27", SUITE_GPU, {1 << 27}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT2, shape, 0, 1},
                      {ARRAY_VALUE, SK_FLOAT2, sk_shape1(1), 0, 0},
                  }};
}

static void fill(const int *size, void *const *arrays) {
    sk_float2 *const entries = arrays[0];
    for (int i = 0; i < size[0]; i++)
        entries[i].y = (float)i;
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_argmin, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return argmin(arrays[0].stream, arrays[1].data);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_argmin",
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
