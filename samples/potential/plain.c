/* The grid potential as a C loop. */
#include "plain.h"

#include <math.h>

void plain_potential(int points, int functions, const float *alpha, const float *x, const float *y,
                     const float *z, float *basis) {
#pragma omp parallel for
    for (int p = 0; p < points; p++) {
        const float r2 = x[p] * x[p] + y[p] * y[p] + z[p] * z[p];
        MAYBE_SIMD_LOOP
        for (int b = 0; b < functions; b++)
            basis[p * functions + b] = expf(alpha[b] * r2);
    }
}
