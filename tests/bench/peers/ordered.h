/* The peers of the kernels that keep an order. Counts and single results lie in host memory. */
#ifndef STREAMCC_BENCH_ORDERED_H
#define STREAMCC_BENCH_ORDERED_H

#include "plain.h"

#ifdef __cplusplus
extern "C" {
#endif

/* An entry is a value and a label. Labels rise, so the first of equal values has the lowest. */
void plain_argmin(int n, const sk_float2 *entries, sk_float2 *least);
void plain_position_of_least(int n, const float *x, float *least, int *position);
void plain_prefix_sums(int n, const float *x, float *sums);
void plain_offsets(int n, const int *x, int *sums);
/* Each step is x = step.x * x + step.y. */
void plain_recurrence(int n, const sk_float2 *steps, sk_float2 *so_far);
void plain_compact(int n, float limit, const float *x, float *kept, int *count);

#ifdef __cplusplus
}
#endif

#endif
