/* A small product with the left matrix transposed. The sizes are the result's rows, the inner
 * dimension and the result's columns. */
#include "atb.sk.h"
#include "problem.h"

static const row rows[] = {
    {"400x20x20", SUITE_CPU, {400, 20, 20}, ROW_ONE_THREAD},
    {0},
};

static plan describe(const int *size) {
    const size_t height = (size_t)size[0];
    const size_t inner = (size_t)size[1];
    const size_t width = (size_t)size[2];
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_REAL, sk_shape2(inner, height), -1, 1},
                          {ARRAY_INPUT, SK_REAL, sk_shape2(inner, width), -1, 1},
                          {ARRAY_OUTPUT, SK_REAL, sk_shape2(height, width), 0, 0},
                      },
                  .flops = 2.0 * size[0] * size[1] * size[2]};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_atb, function);
    peer(size[0], size[1], size[2], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return atb(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_atb",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
