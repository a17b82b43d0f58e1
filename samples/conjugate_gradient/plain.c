/* Conjugate gradient as C loops. */
#include "plain.h"

static double inner(int n, const double *a, const double *b) {
    double sum = 0;
#pragma omp parallel for MAYBE_SIMD reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += a[i] * b[i];
    return sum;
}

static void combine(int n, double k, const double *x, double j, double *y) {
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++)
        y[i] = k * x[i] + j * y[i];
}

static void multiply(sparse_matrix a, const double *x, double *y) {
#pragma omp parallel for MAYBE_SIMD
    for (int row = 0; row < a.rows; row++) {
        double sum = 0;
        for (int k = a.row_start[row]; k < a.row_start[row + 1]; k++)
            sum += a.values[k] * x[a.columns[k]];
        y[row] = sum;
    }
}

int plain_solve(int limit, double tolerance, sparse_matrix a, const double *b, double *x,
                double *work) {
    const int n = a.rows;
    double *r = work;
    double *p = r + n;
    double *ap = p + n;
#pragma omp parallel for
    for (int i = 0; i < n; i++) {
        x[i] = 0;
        r[i] = p[i] = b[i];
    }
    double rr = inner(n, r, r);
    const double enough = tolerance * tolerance * rr;
    int iterations = 0;
    for (; iterations < limit && rr > enough; iterations++) {
        multiply(a, p, ap);
        const double alpha = rr / inner(n, p, ap);
        combine(n, alpha, p, 1, x);
        combine(n, -alpha, ap, 1, r);
        const double next = inner(n, r, r);
        combine(n, 1, r, next / rr, p);
        rr = next;
    }
    return iterations;
}
