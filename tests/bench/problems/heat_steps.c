/* Heat diffusion on a square plate. The sizes are its side and the number of steps, which is even.
 */
#include "heat.sk.h"
#include "problem.h"

static const float rate = 0.2F;

static const row rows[] = {
    {"100", SUITE_CPU, {100, 100}, ROW_PLAIN},   {"1000", SUITE_CPU, {1000, 100}, ROW_PLAIN},
    {"4096", SUITE_CPU, {4096, 100}, ROW_PLAIN}, {"6001", SUITE_CPU, {6001, 100}, ROW_PLAIN},
    {"1000", SUITE_GPU, {1000, 100}, ROW_PLAIN}, {"6001", SUITE_GPU, {6001, 100}, ROW_PLAIN},
    {"8192", SUITE_GPU, {8192, 100}, ROW_PLAIN}, {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape2((size_t)size[0], (size_t)size[0]);
    return (plan){.arrays = {{ARRAY_IN_PLACE, SK_FLOAT, shape, 0, 100},
                             {ARRAY_SCRATCH, SK_FLOAT, shape, 0, 0}},
                  .flops = 7.0 * size[0] * size[0] * size[1]};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_relax, function);
    peer(size[0], size[0], size[1], rate, arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    return relax(size[1], rate, arrays[0].stream);
}

static sk_status call_in_steps(const int *size, const argument *arrays) {
    sk_status status = SK_OK;
    for (int i = 0; i < size[1] && status == SK_OK; i++)
        status = diffuse(rate, arrays[i % 2].stream, arrays[1 - i % 2].stream);
    return status;
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_relax",
    .allowed = {.error = 1e-4},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
    .call_in_steps = call_in_steps,
};
