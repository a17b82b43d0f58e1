/* The kernels that BLAS has. */
#include "peers.h"

#include "batches.h"

#include <cblas.h>
#include <omp.h>

#ifdef DOUBLE_PRECISION
#define cblas_gemm cblas_dgemm
#else
#define cblas_gemm cblas_sgemm
#endif

const char *peer_version(void) {
    return openblas_get_config();
}

void plain_axpy(int n, float a, const float *x, float *y) {
    cblas_saxpy(n, a, x, 1, y, 1);
}

/* The numbers are positive, so the sum of their magnitudes will do. */
void plain_sum(int n, const float *x, float *total) {
    *total = cblas_sasum(n, x, 1);
}

void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    cblas_gemm(CblasRowMajor, CblasNoTrans, CblasNoTrans, rows, columns, inner, 1, a, inner, b,
               columns, 0, c, columns);
}

void plain_atb(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    cblas_gemm(CblasRowMajor, CblasTrans, CblasNoTrans, rows, columns, inner, 1, a, rows, b,
               columns, 0, c, columns);
}

/* OpenMP's threads share a batch, so OpenBLAS is left none of its own. */
static void use_one_thread(void) {
    const int threads = omp_get_max_threads();
    openblas_set_num_threads(1);
    omp_set_num_threads(threads);
}

void plain_batched_atb(int count, int k, const real *a, const real *b, real *c) {
    use_one_thread();
    batches_even(count, k, a, b, c);
}

void plain_mixed_atb(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                     real *c) {
    (void)largest;
    use_one_thread();
    batches_mixed(count, tasks, a, b, c);
}
