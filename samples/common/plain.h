/* Each sample's computation as a C loop, threaded with OpenMP. The samples check their results
 * against these, and the benchmarks time them. Arrays are packed and row-major. */
#ifndef STREAMCC_SAMPLES_PLAIN_H
#define STREAMCC_SAMPLES_PLAIN_H

#include <streamrt.h>

/* The EuroBen samples are built in both precisions. */
#ifdef DOUBLE_PRECISION
typedef double real;
typedef sk_double2 real2;
#define SK_REAL SK_DOUBLE
#define SK_REAL2 SK_DOUBLE2
#define REAL_ERROR 1e-13
#else
typedef float real;
typedef sk_float2 real2;
#define SK_REAL SK_FLOAT
#define SK_REAL2 SK_FLOAT2
#define REAL_ERROR 1e-5
#endif

/* The benchmarks also try each loop with `omp simd`. */
#ifdef WITH_OMP_SIMD
#define MAYBE_SIMD simd
#define MAYBE_SIMD_LOOP _Pragma("omp simd")
#else
#define MAYBE_SIMD
#define MAYBE_SIMD_LOOP
#endif

/* In compressed sparse rows. */
typedef struct sparse_matrix {
    int rows;
    const double *values;
    const int *columns;
    const int *row_start;
} sparse_matrix;

#ifdef __cplusplus
extern "C" {
#endif

void plain_saxpy(int n, float a, const float *x, const float *y, float *r);
void plain_potential(int points, int functions, const float *alpha, const float *x, const float *y,
                     const float *z, float *basis);
void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c);
void plain_spmv(int rows, const real *values, const int *columns, const int *row_start,
                const real *x, real *y);
void plain_fft_pass(int n, int stride, const real2 *twiddles, const real2 *from, real2 *to);
void plain_tensor_transform(int count, int k, const double *tensors, const double *matrices,
                            double *results);
void plain_black_scholes(int n, float rate, float volatility, const float *spot,
                         const float *strike, const float *years, float *call, float *put);
void plain_metropolis(int walkers, int warm_up, int steps, const uint32_t *seeds, float *means);
void plain_mandelbrot(int width, int height, float left, float top, float pixel, int limit,
                      int *counts);
void plain_convolve(int width, int height, const float *image, const float *weights, float *result);
void plain_blur(int width, int height, int radius, const float *image, float *mean);
void plain_relax(int width, int height, int steps, float k, float *u, float *spare);
void plain_unsharp(int width, int height, float amount, const float *image, float *across,
                   float *result);
/* Gives the number of iterations. `work` has room for three vectors. */
int plain_solve(int limit, double tolerance, sparse_matrix a, const double *b, double *x,
                double *work);
void plain_gravity(int n, float softening, const sk_float4 *bodies, sk_float3 *accelerations);
void plain_brightness(int n, const sk_uchar4 *pixels, uint32_t bins[256]);
void plain_radix_sort(int n, uint32_t *keys, uint32_t *spare);
void plain_lloyd(int limit, int n, const sk_float3 *points, int count, sk_float3 *centres,
                 int *clusters);

#ifdef __cplusplus
}
#endif

#endif
