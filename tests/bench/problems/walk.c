/* Metropolis as a random walk. The sizes are the walkers and the steps.
 *
 * The last bit of exp can decide a step, so a few walkers may differ between contenders. */
#include "problem.h"
#include "walk.sk.h"

static const row rows[] = {
    {"2000", SUITE_CPU, {61440, 2000}, ROW_SCALING},
    {"20000", SUITE_GPU, {61440, 20000}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_UINT, shape, 0, UINT32_MAX},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_walk, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    return walk(size[1], arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_walk",
    .allowed = {.error = 1e-4, .outliers = 0.02},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
