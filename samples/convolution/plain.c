/* The convolution as a C loop. */
#include "plain.h"

static inline int clamp(int i, int extent) {
    return i < 0 ? 0 : i >= extent ? extent - 1 : i;
}

void plain_convolve(int width, int height, const float *image, const float *weights,
                    float *result) {
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        MAYBE_SIMD_LOOP
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int dy = -2; dy <= 2; dy++)
                for (int dx = -2; dx <= 2; dx++)
                    sum += weights[(dy + 2) * 5 + dx + 2] *
                           image[clamp(y + dy, height) * width + clamp(x + dx, width)];
            result[y * width + x] = sum;
        }
    }
}
