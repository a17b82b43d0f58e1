/* The transform as three small products for each tensor. */
#include "plain.h"

static void contract_first_axis(int k, const double *from, const double *matrix, double *to) {
    for (int row = 0; row < k * k; row++) {
        MAYBE_SIMD_LOOP
        for (int column = 0; column < k; column++) {
            double sum = 0;
            for (int i = 0; i < k; i++)
                sum += from[i * k * k + row] * matrix[i * k + column];
            to[row * k + column] = sum;
        }
    }
}

void plain_tensor_transform(int count, int k, const double *tensors, const double *matrices,
                            double *results) {
    const size_t area = (size_t)k * (size_t)k;
    const size_t volume = area * (size_t)k;
#pragma omp parallel for
    for (size_t i = 0; i < (size_t)count; i++) {
        double between[volume];
        double *result = results + i * volume;
        contract_first_axis(k, tensors + i * volume, matrices + i * area, result);
        contract_first_axis(k, result, matrices + i * area, between);
        contract_first_axis(k, between, matrices + i * area, result);
    }
}
