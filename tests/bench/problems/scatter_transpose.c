/* A transpose that reads in order. The size is the side. */
#include "peers/scatters.h"
#include "problem.h"
#include "scatter_transpose.sk.h"

static const row rows[] = {
    {"400", SUITE_CPU, {400}, ROW_PLAIN},
    {"4000", SUITE_CPU, {4000}, ROW_PLAIN},
    {"16384", SUITE_GPU, {16384}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    return (plan){.arrays = {
                      {ARRAY_INPUT, SK_FLOAT, sk_shape2((size_t)size[0], (size_t)size[0]), 0, 1},
                      {ARRAY_OUTPUT, SK_FLOAT, sk_shape2((size_t)size[0], (size_t)size[0]), 0, 0},
                  }};
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_scatter_transpose, function);
    peer(size[0], arrays[0].data, arrays[1].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return scatter_transpose(arrays[0].stream, arrays[1].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_scatter_transpose",
    .describe = describe,
    .call_peer = call_peer,
    .call_kernel = call_kernel,
};
