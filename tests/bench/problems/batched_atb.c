/* Many products of the transpose of a k by k^2 matrix and a k by k one. The sizes are their number
 * and k. */
#include "batched_atb.sk.h"
#include "problem.h"

static const row rows[] = {
    {"6", SUITE_CPU, {4096, 6}, ROW_PLAIN},
    {"8", SUITE_CPU, {4096, 8}, ROW_PLAIN},
    {"10", SUITE_CPU, {2048, 10}, ROW_PLAIN},
    {"13", SUITE_CPU, {2048, 13}, ROW_PLAIN},
    {"16", SUITE_CPU, {2048, 16}, ROW_PLAIN},
    {"20", SUITE_CPU, {1024, 20}, ROW_PLAIN},
    {"25", SUITE_CPU, {1024, 25}, ROW_PLAIN},
    {"30", SUITE_CPU, {1024, 30}, ROW_PLAIN},
    {"6", SUITE_GPU, {16384, 6}, ROW_PLAIN},
    {"10", SUITE_GPU, {8192, 10}, ROW_PLAIN},
    {"13", SUITE_GPU, {4096, 13}, ROW_PLAIN},
    {"16", SUITE_GPU, {4096, 16}, ROW_PLAIN},
    {"20", SUITE_GPU, {4096, 20}, ROW_PLAIN},
    {"30", SUITE_GPU, {2048, 30}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t count = (size_t)size[0];
    const size_t k = (size_t)size[1];
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_REAL, sk_shape3(count, k, k * k), -1, 1},
                          {ARRAY_INPUT, SK_REAL, sk_shape3(count, k, k), -1, 1},
                          {ARRAY_OUTPUT, SK_REAL, sk_shape3(count, k * k, k), 0, 0},
                      },
                  .flops = 2.0 * (double)(count * k * k * k * k)};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_batched_atb, function);
    peer(size[0], size[1], arrays[0].data, arrays[1].data, arrays[2].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return batched_atb(arrays[0].stream, arrays[1].stream, arrays[2].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_batched_atb",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
