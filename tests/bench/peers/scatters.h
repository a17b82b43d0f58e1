/* The peers of the kernels with scatter arrays. Histograms add to what their bins hold, except
 * CUB's, which clear them first. */
#ifndef STREAMCC_BENCH_SCATTERS_H
#define STREAMCC_BENCH_SCATTERS_H

#include "plain.h"

#ifdef __cplusplus
extern "C" {
#endif

void plain_histogram(int n, int count, const float *x, uint32_t *bins);
void plain_byte_histogram(int n, const uint8_t *x, uint32_t *bins);
void plain_weighted_histogram(int n, int side, const sk_float2 *at, const float *weight,
                              float *bins);
void plain_interleave(int n, const float *planes, float *mixed);
void plain_scatter_transpose(int side, const float *a, float *turned);
void plain_permute(int n, const int *to, const float *a, float *moved);

#ifdef __cplusplus
}
#endif

#endif
