/* Black-Scholes. The size is the number of options. */
#include "black_scholes.sk.h"
#include "problem.h"

static const float rate = 0.02F;
static const float volatility = 0.3F;

static const row rows[] = {
    {"2^20", SUITE_CPU, {1 << 20}, ROW_SCALING},
    {"2^26", SUITE_GPU, {1 << 26}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, 20, 60},
                      {ARRAY_INPUT, SK_FLOAT, shape, 20, 60},
                      {ARRAY_INPUT, SK_FLOAT, shape, 0.25, 10},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                      {ARRAY_OUTPUT, SK_FLOAT, shape, 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_black_scholes, function);
    peer(size[0], rate, volatility, arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data,
         arrays[4].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return black_scholes(rate, volatility, arrays[0].stream, arrays[1].stream, arrays[2].stream,
                         arrays[3].stream, arrays[4].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_black_scholes",
    .allowed = {.error = 1e-5},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
