/* saxpy as a C loop over single floats. */
#include "plain.h"

void plain_saxpy(int n, float a, const float *x, const float *y, float *r) {
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++)
        r[i] = a * x[i] + y[i];
}
