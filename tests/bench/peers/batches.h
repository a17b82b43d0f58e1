/* Batches of small products, as loops over the plain_atb of the peer that includes this. */
#ifndef STREAMCC_BENCH_BATCHES_H
#define STREAMCC_BENCH_BATCHES_H

#include "peers.h"

static inline void batches_even(int count, int k, const real *a, const real *b, real *c) {
    const size_t square = (size_t)k * (size_t)k;
#pragma omp parallel for
    for (size_t i = 0; i < (size_t)count; i++)
        plain_atb(k * k, k, k, a + i * square * (size_t)k, b + i * square,
                  c + i * square * (size_t)k);
}

static inline void batches_mixed(int count, const sk_int3 *tasks, const real *a, const real *b,
                                 real *c) {
#pragma omp parallel for schedule(dynamic, 16)
    for (int i = 0; i < count; i++) {
        const int k = tasks[i].x;
        plain_atb(k * k, k, k, a + tasks[i].y, b + tasks[i].z, c + tasks[i].y);
    }
}

#endif
