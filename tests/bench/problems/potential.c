/* The grid potential. The sizes are the points and the basis functions. */
#include "potential.sk.h"
#include "problem.h"

static const row rows[] = {
    {"4096", SUITE_CPU, {4096, 512}, ROW_PLAIN},
    {"2^17", SUITE_CPU, {1 << 17, 512}, ROW_PLAIN},
    {"2^19", SUITE_GPU, {1 << 19, 512}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t points = (size_t)size[0];
    const size_t functions = (size_t)size[1];
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1(functions), -4, -0.1},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1(points), -1, 1},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1(points), -1, 1},
                      {ARRAY_INPUT, SK_FLOAT, sk_shape1(points), -1, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, sk_shape2(points, functions), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_potential, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data,
         arrays[4].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return potential(arrays[0].stream, arrays[1].stream, arrays[2].stream, arrays[3].stream,
                     arrays[4].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_potential",
    .allowed = {.error = 1e-5},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
