/* Chooses the functions for a target, and combines rows of cells with them. */
#include "cpu/cells.h"

#include "core/integer.h"

const cells_functions *cells_for(sk_target_id target) {
#ifdef __x86_64__
    if (target == SK_TARGET_AVX512 || target == SK_TARGET_AVX2) {
        return target == SK_TARGET_AVX512 ? &cells_avx512 : &cells_avx2;
    }
#endif
    (void)target;
    return &cells_plain;
}

/* How many rows one winding leaves. Single cells are brought to a power of two that fills a vector
 * at most, and halved from there. */
static int64_t rows_after_winding(int64_t count, int64_t width, int64_t lanes) {
    const int64_t fewest = integer_divide_up(count, SK_FOLD_RUN);
    const int64_t in_vector = integer_max(integer_divide(lanes, width), 1);
    if (fewest > in_vector) {
        return integer_divide_up(fewest, in_vector) * in_vector;
    }
    return width > 1 ? fewest : integer_min(integer_power_of_two_up(count), lanes);
}

/* A vector that reaches far into the next run mostly straddles cache lines for nothing. */
static const cells_functions *narrowest_for(const cells_functions *cells, int64_t bytes) {
    while (cells->narrower != NULL && cells->narrower->vector_bytes >= bytes) {
        cells = cells->narrower;
    }
    return cells;
}

void cells_combine_rows(const cells_functions *cells, const sk_fold *fold, char *buffers[2],
                        int64_t groups, int64_t count, int64_t width) {
    const int64_t lanes = cells->vector_bytes / (int64_t)cells_size(fold);
    while (count > 1) {
        if (width == 1 && count % 2 == 0 && count < 2 * lanes) {
            count /= 2;
            cells->halve(fold, buffers[0], groups * count, buffers[0]);
            continue;
        }
        const int64_t rows = rows_after_winding(count, width, lanes);
        char *const from = buffers[0];
        narrowest_for(cells, rows * width * (int64_t)cells_size(fold))
            ->wind(fold, buffers[1], rows * width, (cells_runs){from, groups, count * width});
        buffers[0] = buffers[1];
        buffers[1] = from;
        count = rows;
    }
}
