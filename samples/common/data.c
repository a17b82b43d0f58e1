/* What the samples and the benchmarks share: inputs, a comparison of results, and a clock. */
#include "data.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { CACHE_LINE = 64 };

#define EACH_INTEGER(X)                                                                            \
    X(SK_CHAR, int8_t)                                                                             \
    X(SK_UCHAR, uint8_t)                                                                           \
    X(SK_SHORT, int16_t)                                                                           \
    X(SK_USHORT, uint16_t)                                                                         \
    X(SK_INT, int32_t)                                                                             \
    X(SK_UINT, uint32_t)                                                                           \
    X(SK_LONG, int64_t)                                                                            \
    X(SK_ULONG, uint64_t)

numbers data_numbers(sk_type element, size_t element_count, void *data) {
#define NAME(name, c_type) name,
    static const sk_type scalars[] = {EACH_INTEGER(NAME) SK_FLOAT, SK_DOUBLE};
    const sk_type scalar_bits = 0xf;
    for (size_t i = 0; i < sizeof scalars / sizeof scalars[0]; i++) {
        const size_t width = sk_type_size(element) / sk_type_size(scalars[i]);
        if ((element & scalar_bits) == (scalars[i] & scalar_bits))
            return (numbers){scalars[i], element_count * width, data};
    }
    fputs("only integers and reals can be filled or compared\n", stderr);
    exit(EXIT_FAILURE);
}

void *data_allocate(size_t bytes) {
    void *memory = aligned_alloc(CACHE_LINE, (bytes / CACHE_LINE + 1) * CACHE_LINE);
    if (!memory) {
        fprintf(stderr, "no memory for %zu bytes\n", bytes);
        exit(EXIT_FAILURE);
    }
    return memory;
}

static double get(sk_type type, const void *data, size_t i) {
#define GET(name, c_type)                                                                          \
    case name:                                                                                     \
        return (double)((const c_type *)data)[i];
    switch (type) {
        EACH_INTEGER(GET)
        GET(SK_FLOAT, float)
    default:
        return ((const double *)data)[i];
    }
}

/* An integer that is out of range wraps. */
static void set(numbers to, size_t i, double value) {
#define SET(name, c_type)                                                                          \
    case name:                                                                                     \
        ((c_type *)to.data)[i] = (c_type)(int64_t)value;                                           \
        break;
    switch (to.type) {
        EACH_INTEGER(SET)
    case SK_FLOAT:
        ((float *)to.data)[i] = (float)value;
        break;
    default:
        ((double *)to.data)[i] = value;
    }
}

/* In [0, 1). SplitMix64 needs no state, so threads can fill an array together. */
static double draw(uint64_t seed, size_t index) {
    uint64_t bits = ((seed << 40) + index + 1) * UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return (double)(int64_t)((bits ^ bits >> 31) >> 11) * 0x1p-53;
}

void data_fill(numbers to, uint64_t seed, double low, double high) {
#pragma omp parallel for
    for (size_t i = 0; i < to.count; i++)
        set(to, i, low + (high - low) * draw(seed, i));
}

bool data_agree(numbers actual, const void *expected, tolerance allowed) {
    double largest = 0;
#pragma omp parallel for reduction(max : largest)
    for (size_t i = 0; i < actual.count; i++) {
        const double magnitude = fabs(get(actual.type, expected, i));
        largest = magnitude > largest ? magnitude : largest;
    }
    size_t close = 0;
#pragma omp parallel for reduction(+ : close)
    for (size_t i = 0; i < actual.count; i++)
        close += fabs(get(actual.type, actual.data, i) - get(actual.type, expected, i)) <=
                 allowed.error * largest;
    return isfinite(largest) &&
           (double)(actual.count - close) <= allowed.outliers * (double)actual.count;
}

void data_sparse(sparsity pattern, int *row_start, int *columns) {
    for (int row = 0; row <= pattern.rows; row++) {
        const bool shifted = pattern.uneven && row % 2 == 1 && row < pattern.rows;
        const double shift = shifted ? 2 * draw(0, (size_t)row) - 1 : 0;
        row_start[row] = row * pattern.per_row + (int)(shift * pattern.per_row);
    }
#pragma omp parallel for
    for (int row = 0; row < pattern.rows; row++) {
        const int first = row_start[row];
        const int count = row_start[row + 1] - first;
        for (int k = first; k < first + count; k++) {
            const double across_band = (k - first + draw(1, (size_t)k)) / count;
            columns[k] = (row + (int)(across_band * pattern.band)) % pattern.rows;
        }
    }
}

/* The row of a point's neighbour, by a digit in base 3 for each dimension, or -1 if it has none. */
static int neighbour_of(grid_stencil grid, int row, int direction) {
    int neighbour = row;
    int moves = 0;
    for (int i = 0, unit = 1; i < grid.rank; i++, unit *= grid.side, direction /= 3) {
        const int step = direction % 3 - 1;
        const int place = row / unit % grid.side + step;
        if (place < 0 || place == grid.side)
            return -1;
        neighbour += step * unit;
        moves += step != 0;
    }
    return moves <= 1 || grid.has_diagonals ? neighbour : -1;
}

size_t data_laplacian(grid_stencil grid, double *values, int *columns, int *row_start) {
    const int rows = grid.side * grid.side * (grid.rank == 3 ? grid.side : 1);
    const int directions = grid.rank == 3 ? 27 : 9;
    const int neighbours = grid.has_diagonals ? directions - 1 : 2 * grid.rank;
    int count = 0;
    for (int row = 0; row <= rows; row++) {
        if (row_start)
            row_start[row] = count;
        for (int direction = 0; row < rows && direction < directions; direction++) {
            const int column = neighbour_of(grid, row, direction);
            if (column >= 0 && row_start) {
                columns[count] = column;
                values[count] = column == row ? neighbours : -1;
            }
            count += column >= 0;
        }
    }
    return (size_t)count;
}

void data_twiddles(numbers to) {
#pragma omp parallel for
    for (size_t i = 0; i < to.count; i += 2) {
        const double angle = -M_PI * (double)i / (double)to.count;
        set(to, i, cos(angle));
        set(to, i + 1, sin(angle));
    }
}

double data_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}
