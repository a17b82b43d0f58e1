/* Conjugate gradient with cuSPARSE and cuBLAS. The matrix is analysed in the first call on its
 * arrays, which is not timed. */
#include "peers.h"

#include <cstdio>
#include <cstdlib>
#include <cublas_v2.h>
#include <cusparse.h>

#ifndef DOUBLE_PRECISION

static const double one = 1;
static const double zero = 0;

static struct {
    cublasHandle_t blas;
    cusparseHandle_t sparse;
    sparse_matrix given;
    double *work;
    cusparseConstSpMatDescr_t matrix;
    cusparseDnVecDescr_t p, ap;
    void *scratch;
} solver;

static void check(int status) {
    if (status == 0)
        return;
    fprintf(stderr, "bench: a call of conjugate gradient failed with status %d\n", status);
    exit(EXIT_FAILURE);
}

#define PRODUCT                                                                                    \
    solver.sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, solver.matrix, solver.p, &zero,         \
        solver.ap, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT

static void analyse(sparse_matrix a, double *work) {
    if (solver.matrix) {
        check(cusparseDestroySpMat(solver.matrix));
        check(cusparseDestroyDnVec(solver.p));
        check(cusparseDestroyDnVec(solver.ap));
        check(cudaFree(solver.scratch));
    } else {
        check(cublasCreate(&solver.blas));
        check(cusparseCreate(&solver.sparse));
    }
    int entries = 0;
    size_t bytes = 0;
    check(cudaMemcpy(&entries, a.row_start + a.rows, sizeof entries, cudaMemcpyDefault));
    check(cusparseCreateConstCsr(&solver.matrix, a.rows, a.rows, entries, a.row_start, a.columns,
                                 a.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                 CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    check(cusparseCreateDnVec(&solver.p, a.rows, work + a.rows, CUDA_R_64F));
    check(cusparseCreateDnVec(&solver.ap, a.rows, work + 2 * (size_t)a.rows, CUDA_R_64F));
    check(cusparseSpMV_bufferSize(PRODUCT, &bytes));
    check(cudaMalloc(&solver.scratch, bytes));
    check(cusparseSpMV_preprocess(PRODUCT, solver.scratch));
    solver.given = a;
    solver.work = work;
}

static double inner(int n, const double *a, const double *b) {
    double sum = 0;
    check(cublasDdot(solver.blas, n, a, 1, b, 1, &sum));
    return sum;
}

static void add_scaled(int n, double k, const double *x, double *y) {
    check(cublasDaxpy(solver.blas, n, &k, x, 1, y, 1));
}

int plain_solve(int limit, double tolerance, sparse_matrix a, const double *b, double *x,
                double *work) {
    const int n = a.rows;
    if (solver.given.rows != n || solver.given.values != a.values || solver.work != work)
        analyse(a, work);
    double *r = work;
    double *p = r + n;
    double *ap = p + n;
    check(cudaMemsetAsync(x, 0, n * sizeof *x));
    check(cublasDcopy(solver.blas, n, b, 1, r, 1));
    check(cublasDcopy(solver.blas, n, b, 1, p, 1));
    double rr = inner(n, r, r);
    const double enough = tolerance * tolerance * rr;
    int iterations = 0;
    for (; iterations < limit && rr > enough; iterations++) {
        check(cusparseSpMV(PRODUCT, solver.scratch));
        const double alpha = rr / inner(n, p, ap);
        add_scaled(n, alpha, p, x);
        add_scaled(n, -alpha, ap, r);
        const double next = inner(n, r, r);
        const double beta = next / rr;
        check(cublasDscal(solver.blas, n, &beta, p, 1));
        add_scaled(n, 1, r, p);
        rr = next;
    }
    return iterations;
}

#endif
