/* Heat diffusion as C loops. */
#include "plain.h"

#include <string.h>

static void diffuse(int width, int height, float k, const float *u, float *next) {
#pragma omp parallel for
    for (int y = 0; y < height; y++) {
        const float *row = u + (size_t)y * (size_t)width;
        const float *above = y > 0 ? row - width : row;
        const float *below = y < height - 1 ? row + width : row;
        float *to = next + (size_t)y * (size_t)width;
        MAYBE_SIMD_LOOP
        for (int x = 0; x < width; x++) {
            const float around =
                above[x] + below[x] + row[x > 0 ? x - 1 : x] + row[x < width - 1 ? x + 1 : x];
            to[x] = row[x] + k * (around - 4 * row[x]);
        }
    }
}

void plain_relax(int width, int height, int steps, float k, float *u, float *spare) {
    for (int i = 0; i < steps; i++)
        diffuse(width, height, k, i % 2 ? spare : u, i % 2 ? u : spare);
    if (steps % 2)
        memcpy(u, spare, (size_t)width * (size_t)height * sizeof *u);
}
