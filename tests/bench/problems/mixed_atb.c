/* The products of batched_atb.c with a k of their own, found through a table of offsets. The sizes
 * are their number, the least k and the greatest. */
#include "mixed_atb.sk.h"
#include "problem.h"

static const row rows[] = {
    {"6-12", SUITE_CPU, {4096, 6, 12}, ROW_PLAIN},
    {"6-30", SUITE_CPU, {2048, 6, 30}, ROW_PLAIN},
    {"6-12", SUITE_GPU, {16384, 6, 12}, ROW_PLAIN},
    {"6-30", SUITE_GPU, {4096, 6, 30}, ROW_PLAIN},
    {0},
};

/* The task that follows another in the arrays. Its k is far from that of its neighbours. */
static sk_int3 next_task(const int *size, sk_int3 task) {
    const int k = task.x;
    return (sk_int3){size[1] + (k + 11 - size[1]) % (size[2] - size[1] + 1), task.y + k * k * k,
                     task.z + k * k};
}

static plan describe(const int *size) {
    sk_int3 task = {size[1], 0, 0};
    double flops = 0;
    for (int i = 0; i < size[0]; i++, task = next_task(size, task))
        flops += 2.0 * task.x * task.x * task.x * task.x;
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_INT3, sk_shape1((size_t)size[0]), 0, 0},
                          {ARRAY_INPUT, SK_REAL, sk_shape1((size_t)task.y), -1, 1},
                          {ARRAY_INPUT, SK_REAL, sk_shape1((size_t)task.z), -1, 1},
                          {ARRAY_OUTPUT, SK_REAL, sk_shape1((size_t)task.y), 0, 0},
                      },
                  .flops = flops};
}

static void fill(const int *size, void *const *arrays) {
    sk_int3 *tasks = arrays[0];
    tasks[0] = (sk_int3){size[1], 0, 0};
    for (int i = 1; i < size[0]; i++)
        tasks[i] = next_task(size, tasks[i - 1]);
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_mixed_atb, function);
    peer(size[0], size[2], arrays[0].data, arrays[1].data, arrays[2].data, arrays[3].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    const size_t k = (size_t)size[2];
    return mixed_atb(sk_shape3((size_t)size[0], k * k, k), arrays[0].stream, arrays[1].stream,
                     arrays[2].stream, arrays[3].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_mixed_atb",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
