/* The natural C loops of the kernels that are not samples. */
#include "peers.h"

#include "generator.h"

#include <math.h>

const char *peer_version(void) {
    return __VERSION__;
}

void plain_axpy(int n, float a, const float *x, float *y) {
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++)
        y[i] += a * x[i];
}

void plain_small_saxpy(int n, float a, const float *x, const float *y, float *r) {
    MAYBE_SIMD_LOOP
    for (int i = 0; i < n; i++)
        r[i] = a * x[i] + y[i];
}

void plain_sum(int n, const float *x, float *total) {
    float sum = 0;
#pragma omp parallel for MAYBE_SIMD reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x[i];
    *total = sum;
}

void plain_walk(int walkers, int steps, const uint32_t *seeds, float *squares) {
#pragma omp parallel for MAYBE_SIMD
    for (int walker = 0; walker < walkers; walker++) {
        uint32_t state = seeds[walker];
        float x = 0;
        float sum = 0;
        for (int i = 0; i < steps; i++) {
            const float y = x + (2 * next_uniform(&state) - 1);
            if (next_uniform(&state) < expf(x * x - y * y))
                x = y;
            sum += x * x;
        }
        squares[walker] = sum / (float)steps;
    }
}

void plain_atb(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    for (int i = 0; i < rows; i++) {
        MAYBE_SIMD_LOOP
        for (int j = 0; j < columns; j++) {
            real sum = 0;
            for (int k = 0; k < inner; k++)
                sum += a[k * rows + i] * b[k * columns + j];
            c[i * columns + j] = sum;
        }
    }
}
