/* One radix-2 pass as a C loop over its butterflies. */
#include "plain.h"

void plain_fft_pass(int n, int stride, const real2 *twiddles, const real2 *from, real2 *to) {
    const int half = n / 2;
#pragma omp parallel for MAYBE_SIMD
    for (int j = 0; j < half; j++) {
        const int k = j & ~(stride - 1);
        const real w_x = twiddles[k].x;
        const real w_y = twiddles[k].y;
        const real even_x = from[j + k].x;
        const real even_y = from[j + k].y;
        const real odd_x = from[j + k + stride].x * w_x - from[j + k + stride].y * w_y;
        const real odd_y = from[j + k + stride].x * w_y + from[j + k + stride].y * w_x;
        to[j].x = even_x + odd_x;
        to[j].y = even_y + odd_y;
        to[j + half].x = even_x - odd_x;
        to[j + half].y = even_y - odd_y;
    }
}
