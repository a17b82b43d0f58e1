/* The accelerations of all bodies. The size is their number. */
#include "nbody.sk.h"
#include "problem.h"

static const float softening = 0.01F;

enum { FLOPS_PER_PAIR = 20 }; /* by convention */

static const row rows[] = {
    {"8192", SUITE_CPU, {8192}, ROW_SCALING},
    {"131072", SUITE_GPU, {131072}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_FLOAT4, shape, 0, 1},
                          {ARRAY_OUTPUT, SK_FLOAT3, shape, 0, 0},
                      },
                  .flops = (double)size[0] * size[0] * FLOPS_PER_PAIR};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_gravity, function);
    peer(size[0], softening, arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return gravity(softening, arrays[0].stream, arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_gravity",
    .allowed = {.error = 1e-4},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
