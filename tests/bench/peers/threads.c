/* Splits the kernels of natural.ispc over OpenMP's threads. */
#include "peers.h"

#include "natural.ispc.h"

#include <omp.h>

enum { WIDEST_GANG = 32 };

/* Where a thread's share of `count` starts. Shares are whole gangs, but for the last. */
static int share_start(int count, int thread) {
    const int threads = omp_get_num_threads();
    const int start = (int)((int64_t)count * thread / threads);
    return thread == threads ? count : start - start % WIDEST_GANG;
}

/* The first two arguments of an ISPC kernel, within a parallel region. */
#define SHARE(count)                                                                               \
    share_start(count, omp_get_thread_num()), share_start(count, omp_get_thread_num() + 1)

const char *peer_version(void) {
    return ISPC_TARGET;
}

void plain_axpy(int n, float a, const float *x, float *y) {
#pragma omp parallel
    ispc_axpy(SHARE(n), a, x, y);
}

void plain_saxpy(int n, float a, const float *x, const float *y, float *r) {
#pragma omp parallel
    ispc_saxpy(SHARE(n), a, x, y, r);
}

void plain_small_saxpy(int n, float a, const float *x, const float *y, float *r) {
    ispc_saxpy(0, n, a, x, y, r);
}

void plain_sum(int n, const float *x, float *total) {
    float sum = 0;
#pragma omp parallel reduction(+ : sum)
    sum += ispc_sum(SHARE(n), x);
    *total = sum;
}

void plain_potential(int points, int functions, const float *alpha, const float *x, const float *y,
                     const float *z, float *basis) {
#pragma omp parallel
    ispc_potential(SHARE(points), functions, alpha, x, y, z, basis);
}

void plain_black_scholes(int n, float rate, float volatility, const float *spot,
                         const float *strike, const float *years, float *call, float *put) {
#pragma omp parallel
    ispc_black_scholes(SHARE(n), rate, volatility, spot, strike, years, call, put);
}

void plain_metropolis(int walkers, int warm_up, int steps, const uint32_t *seeds, float *means) {
#pragma omp parallel
    ispc_metropolis(SHARE(walkers), warm_up, steps, seeds, means);
}

void plain_walk(int walkers, int steps, const uint32_t *seeds, float *squares) {
#pragma omp parallel
    ispc_walk(SHARE(walkers), steps, seeds, squares);
}

void plain_mandelbrot(int width, int height, float left, float top, float pixel, int limit,
                      int *counts) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++)
        ispc_mandelbrot(row, row + 1, width, left, top, pixel, limit, counts);
}

void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
#pragma omp parallel
    ispc_mxm(SHARE(rows), inner, columns, a, b, c);
}

void plain_atb(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    ispc_atb(rows, inner, columns, a, b, c);
}

void plain_spmv(int rows, const real *values, const int *columns, const int *row_start,
                const real *x, real *y) {
#pragma omp parallel
    ispc_spmv(SHARE(rows), values, columns, row_start, x, y);
}

void plain_convolve(int width, int height, const float *image, const float *weights,
                    float *result) {
#pragma omp parallel
    ispc_convolve(SHARE(height), width, height, image, weights, result);
}

void plain_gravity(int n, float softening, const sk_float4 *bodies, sk_float3 *accelerations) {
#pragma omp parallel
    ispc_gravity(SHARE(n), n, softening, &bodies->x, &accelerations->x);
}

void plain_fft_pass(int n, int stride, const real2 *twiddles, const real2 *from, real2 *to) {
#pragma omp parallel
    ispc_fft_pass(SHARE(n / 2), n, stride, &twiddles->x, &from->x, &to->x);
}
