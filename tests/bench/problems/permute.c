/* Stores to places in no order. The size is the length, a power of two. */
#include "peers/scatters.h"
#include "permute.sk.h"
#include "problem.h"

static const row rows[] = {
    {"2^16", SUITE_CPU, {1 << 16}, ROW_PLAIN},
    {"2^23", SUITE_CPU, {1 << 23}, ROW_PLAIN},
    {"2^26", SUITE_GPU, {1 << 26}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_INT, sk_shape1((size_t)size[0]), 0, 0},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1((size_t)size[0]), 0, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, sk_shape1((size_t)size[0]), 0, 0},
                  }};
}

/* Each step is a bijection of the numbers below the length. */
static void fill(const int *size, void *const *arrays) {
    const uint32_t last = (uint32_t)size[0] - 1;
    for (uint32_t i = 0; i <= last; i++) {
        const uint32_t mixed = i * 2654435761U & last;
        ((uint32_t *)arrays[0])[i] = (mixed ^ mixed >> 7) * 40503U & last;
    }
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_permute, function);
    peer(size[0], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return permute(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_permute",
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
