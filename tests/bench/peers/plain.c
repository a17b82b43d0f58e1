/* The natural C loops of the kernels that are not samples. */
#include "peers.h"

#include "batches.h"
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

void plain_row_sums(int rows, int columns, const float *x, float *totals) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int j = 0; j < columns; j++)
            sum += x[(size_t)i * (size_t)columns + (size_t)j];
        totals[i] = sum;
    }
}

/* The sums are doubles, since a running float goes wrong over millions of rows. */
void plain_column_sums(int rows, int columns, const float *x, float *totals) {
    enum { STRIP = 4096 };
#pragma omp parallel for if (columns > STRIP)
    for (int first = 0; first < columns; first += STRIP) {
        const int width = columns - first < STRIP ? columns - first : STRIP;
        double sums[STRIP] = {0};
#pragma omp parallel for reduction(+ : sums[:width]) if (columns <= STRIP)
        for (int i = 0; i < rows; i++) {
            const float *row = x + (size_t)i * (size_t)columns + first;
            MAYBE_SIMD_LOOP
            for (int j = 0; j < width; j++)
                sums[j] += row[j];
        }
        for (int j = 0; j < width; j++)
            totals[first + j] = (float)sums[j];
    }
}

void plain_box_sums(int rows, int columns, int side, const float *x, float *totals) {
#pragma omp parallel for
    for (int i = 0; i < rows / side; i++) {
        MAYBE_SIMD_LOOP
        for (int j = 0; j < columns / side; j++) {
            float sum = 0;
            for (int down = 0; down < side; down++)
                for (int across = 0; across < side; across++)
                    sum += x[(i * side + down) * columns + j * side + across];
            totals[i * (columns / side) + j] = sum;
        }
    }
}

void plain_row_statistics(int rows, int columns, const float *x, float *sums, float *squares,
                          float *largest) {
#pragma omp parallel for
    for (int i = 0; i < rows; i++) {
        const float *row = x + (size_t)i * (size_t)columns;
        float sum = 0;
        float square_sum = 0;
        float most = row[0];
        for (int j = 0; j < columns; j++) {
            sum += row[j];
            square_sum += row[j] * row[j];
            most = fmaxf(most, row[j]);
        }
        sums[i] = sum;
        squares[i] = square_sum;
        largest[i] = most;
    }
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

void plain_batched_atb(int count, int k, const real *a, const real *b, real *c) {
    batches_even(count, k, a, b, c);
}

void plain_mixed_atb(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                     real *c) {
    (void)largest;
    batches_mixed(count, tasks, a, b, c);
}
