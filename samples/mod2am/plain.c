/* The matrix product as a C loop. */
#include "plain.h"

void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        MAYBE_SIMD_LOOP
        for (int j = 0; j < columns; j++) {
            real sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[i * inner + k] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    }
}
