/* A histogram as a C loop, in which OpenMP gives each thread its own bins. */
#include "plain.h"

void plain_brightness(int n, const sk_uchar4 *pixels, uint32_t bins[256]) {
#pragma omp parallel for reduction(+ : bins[:256])
    for (int i = 0; i < n; i++)
        bins[(77 * pixels[i].x + 150 * pixels[i].y + 29 * pixels[i].z) >> 8]++;
}
