/* A radix sort in C, on one thread. */
#include "plain.h"

enum { BITS = 8, RADIX = 1 << BITS };

static void sort_by_digit(int n, int shift, const uint32_t *from, uint32_t *to) {
    int next[RADIX] = {0};
    for (int i = 0; i < n; i++)
        next[(from[i] >> shift) % RADIX]++;
    for (int digit = 1; digit < RADIX; digit++)
        next[digit] += next[digit - 1];
    for (int i = n - 1; i >= 0; i--)
        to[--next[(from[i] >> shift) % RADIX]] = from[i];
}

void plain_radix_sort(int n, uint32_t *keys, uint32_t *spare) {
    for (int shift = 0; shift < 32; shift += 2 * BITS) {
        sort_by_digit(n, shift, keys, spare);
        sort_by_digit(n, shift + BITS, spare, keys);
    }
}
