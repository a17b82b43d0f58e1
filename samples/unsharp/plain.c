/* The unsharp mask as C loops. */
#include "plain.h"

enum { RADIUS = 4 };

static const float gaussian[2 * RADIUS + 1] = {0.028F, 0.066F, 0.124F, 0.180F, 0.204F,
                                               0.180F, 0.124F, 0.066F, 0.028F};

static size_t clamped(int index, int extent) {
    return (size_t)(index < 0 ? 0 : index < extent ? index : extent - 1);
}

void plain_unsharp(int width, int height, float amount, const float *image, float *across,
                   float *result) {
    const size_t row = (size_t)width;
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        MAYBE_SIMD_LOOP
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                sum += gaussian[i + RADIUS] * image[(size_t)y * row + clamped(x + i, width)];
            across[(size_t)y * row + (size_t)x] = sum;
        }
    }
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        MAYBE_SIMD_LOOP
        for (size_t x = 0; x < row; x++) {
            float sum = 0;
            for (int i = -RADIUS; i <= RADIUS; i++)
                sum += gaussian[i + RADIUS] * across[clamped(y + i, height) * row + x];
            const float pixel = image[(size_t)y * row + x];
            result[(size_t)y * row + x] = pixel + amount * (pixel - sum);
        }
    }
}
