/* The blur as a C loop, which learns its radius too late to be unrolled. */
#include "plain.h"

static inline int clamp(int i, int extent) {
    return i < 0 ? 0 : i >= extent ? extent - 1 : i;
}

void plain_blur(int width, int height, int radius, const float *image, float *mean) {
    const float share = 1.0F / (float)((2 * radius + 1) * (2 * radius + 1));
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            float sum = 0;
            for (int dy = -radius; dy <= radius; dy++)
                for (int dx = -radius; dx <= radius; dx++)
                    sum += image[clamp(y + dy, height) * width + clamp(x + dx, width)];
            mean[y * width + x] = sum * share;
        }
    }
}
