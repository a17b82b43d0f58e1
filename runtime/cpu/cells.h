/* Combines arrays of partial results, in the vectors of one CPU target. A cell here is as large as
 * the member of sk_cell that its fold uses. Each function may read and write up to CELLS_SLACK
 * bytes past the ends of its arrays. */
#ifndef STREAMRT_CPU_CELLS_H
#define STREAMRT_CPU_CELLS_H

#include "core/launch.h"

#define CELLS_SLACK 128

static inline size_t cells_size(const sk_fold *fold) {
    return sk_type_size(fold->type) == 8 ? 8 : 4;
}

/* So many arrays of one length, end to end. */
typedef struct cells_runs {
    const char *data;
    int64_t count;
    int64_t length;
} cells_runs;

typedef struct cells_functions {
    int64_t vector_bytes;
    const struct cells_functions *narrower; /* or null */
    /* Winds each run round `length` cells of `to`: cell i combines the run's cells i, i + length
     * and so on, or is the fold's start if there are none. `to` may be a single run's own start. */
    void (*wind)(const sk_fold *fold, char *to, int64_t length, cells_runs from);
    /* Cell i of `to` combines cells 2i and 2i + 1. The arrays may start at the same place. */
    void (*halve)(const sk_fold *fold, char *to, int64_t count, const char *from);
} cells_functions;

const cells_functions *cells_for(sk_target_id target);

/* Combines each `count` consecutive rows of `width` cells into one, about as a pairwise sum does,
 * which leaves `groups` rows. It overwrites both buffers, and swaps them so that the first, which
 * held the rows, holds the result. Each has room for twice the rows. */
void cells_combine_rows(const cells_functions *cells, const sk_fold *fold, char *buffers[2],
                        int64_t groups, int64_t count, int64_t width);

/* ---- For cells.c ---- */

extern const cells_functions cells_plain;
extern const cells_functions cells_avx2;
extern const cells_functions cells_avx512;

#endif
