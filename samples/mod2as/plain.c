/* The product of a sparse matrix and a vector as a C loop. */
#include "plain.h"

void plain_spmv(int rows, const real *values, const int *columns, const int *row_start,
                const real *x, real *y) {
#pragma omp parallel for MAYBE_SIMD
    for (int row = 0; row < rows; row++) {
        real sum = 0;
        for (int k = row_start[row]; k < row_start[row + 1]; k++)
            sum += values[k] * x[columns[k]];
        y[row] = sum;
    }
}
