/* The natural C loops that scatter. A histogram is an OpenMP reduction, unless it is built with
 * WITH_ATOMICS or WITHOUT_THREADS. */
#include "scatters.h"

#include <stddef.h>

#define PRAGMA(text) _Pragma(#text)

#if defined(WITH_ATOMICS)
#define EACH_ITEM(section) PRAGMA(omp parallel for)
#define UPDATE PRAGMA(omp atomic)
#elif defined(WITHOUT_THREADS)
#define EACH_ITEM(section)
#define UPDATE
#else
/* NOLINTNEXTLINE(bugprone-macro-parentheses): it is a clause. */
#define EACH_ITEM(section) PRAGMA(omp parallel for reduction(+ : section))
#define UPDATE
#endif

/* A reduction keeps its copies on the threads' stacks. */
enum { MOST_BINS = 1 << 20 };

void plain_histogram(int n, int count, const float *x, uint32_t *bins) {
#if !defined(WITH_ATOMICS)
    for (int i = 0; count > MOST_BINS && i < n; i++)
        bins[(int)(x[i] * (float)count)]++;
    if (count > MOST_BINS)
        return;
#endif
    EACH_ITEM(bins[:count])
    for (int i = 0; i < n; i++) {
        UPDATE
        bins[(int)(x[i] * (float)count)]++;
    }
}

void plain_byte_histogram(int n, const uint8_t *x, uint32_t *bins) {
    EACH_ITEM(bins[:256])
    for (int i = 0; i < n; i++) {
        UPDATE
        bins[x[i]]++;
    }
}

void plain_weighted_histogram(int n, int side, const sk_float2 *at, const float *weight,
                              float *bins) {
    EACH_ITEM(bins[:side * side])
    for (int i = 0; i < n; i++) {
        UPDATE
        bins[(int)(at[i].y * (float)side) * side + (int)(at[i].x * (float)side)] += weight[i];
    }
}

#if defined(WITH_ATOMICS) || defined(WITHOUT_THREADS)
const char *peer_version(void);
const char *peer_version(void) {
    return __VERSION__;
}
#else
void plain_interleave(int n, const float *planes, float *mixed) {
#pragma omp parallel for MAYBE_SIMD
    for (size_t i = 0; i < (size_t)n; i++)
        for (size_t k = 0; k < 16; k++)
            mixed[16 * i + k] = 2 * planes[k * (size_t)n + i];
}

void plain_scatter_transpose(int side, const float *a, float *turned) {
#pragma omp parallel for
    for (size_t y = 0; y < (size_t)side; y++)
        for (size_t x = 0; x < (size_t)side; x++)
            turned[x * (size_t)side + y] = a[y * (size_t)side + x];
}

void plain_permute(int n, const int *to, const float *a, float *moved) {
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++)
        moved[to[i]] = a[i];
}
#endif
