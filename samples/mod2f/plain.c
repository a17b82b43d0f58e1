/* One radix-2 pass as a C loop over its butterflies. */
#include "plain.h"

void plain_fft_pass(int n, int span, const real2 *twiddles, const real2 *from, real2 *to) {
    const int half = n / 2;
    const int step = half / span;
#pragma omp parallel for MAYBE_SIMD
    for (int j = 0; j < half; j++) {
        const int k = j & (span - 1);
        const int i = 2 * j - k;
        const real w_x = twiddles[k * step].x;
        const real w_y = twiddles[k * step].y;
        const real even_x = from[j].x;
        const real even_y = from[j].y;
        const real odd_x = from[j + half].x * w_x - from[j + half].y * w_y;
        const real odd_y = from[j + half].x * w_y + from[j + half].y * w_x;
        to[i].x = even_x + odd_x;
        to[i].y = even_y + odd_y;
        to[i + span].x = even_x - odd_x;
        to[i + span].y = even_y - odd_y;
    }
}
