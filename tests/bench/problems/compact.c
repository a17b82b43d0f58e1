/* Keeps the floats below a limit. The sizes are the length and the percentage that stays. */
#include "compact.sk.h"
#include "peers/ordered.h"
#include "problem.h"

static const row rows[] = {
    {"16_half", SUITE_CPU, {16, 50}, ROW_OVERHEAD},
    {"1000_half", SUITE_CPU, {1000, 50}, ROW_OVERHEAD},
    {"2^16_half", SUITE_CPU, {1 << 16, 50}, ROW_PLAIN},
    {"2^20_half", SUITE_CPU, {1 << 20, 50}, ROW_PLAIN},
    {"2^26_half", SUITE_CPU, {1 << 26, 50}, ROW_PLAIN},
    {"2^26_few", SUITE_CPU, {1 << 26, 1}, ROW_PLAIN},
    {"2^26_most", SUITE_CPU, {1 << 26, 99}, ROW_PLAIN},
    {"2^16_half", SUITE_GPU, {1 << 16, 50}, ROW_PLAIN},
    {"2^22_half", SUITE_GPU, {1 << 22, 50}, ROW_PLAIN},
    {"2^28_half", SUITE_GPU, {1 << 28, 50}, ROW_PLAIN},
    {"2^28_few", SUITE_GPU, {1 << 28, 1}, ROW_PLAIN},
    {"2^28_most", SUITE_GPU, {1 << 28, 99}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const sk_shape shape = sk_shape1((size_t)size[0]);
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, shape, 0, 100},
                      {ARRAY_IN_PLACE, SK_FLOAT, shape, 0, 0},
                      {ARRAY_VALUE, SK_INT, sk_shape1(1), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_compact, function);
    peer(size[0], (float)size[1], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    size_t count = 0;
    const sk_status status = compact((float)size[1], arrays[0].stream, arrays[1].stream, &count);
    *(int *)arrays[2].data = (int)count;
    return status;
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_compact",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
