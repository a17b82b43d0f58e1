/* The Mandelbrot set as a C loop. */
#include "plain.h"

void plain_mandelbrot(int width, int height, float left, float top, float pixel, int limit,
                      int *counts) {
#pragma omp parallel for schedule(dynamic)
    for (int row = 0; row < height; row++) {
        MAYBE_SIMD_LOOP
        for (int column = 0; column < width; column++) {
            const float cx = left + pixel * (float)column;
            const float cy = top - pixel * (float)row;
            float x = 0;
            float y = 0;
            int count = 0;
            while (count < limit && x * x + y * y <= 4) {
                const float next_x = x * x - y * y + cx;
                y = 2 * x * y + cy;
                x = next_x;
                count++;
            }
            counts[row * width + column] = count;
        }
    }
}
