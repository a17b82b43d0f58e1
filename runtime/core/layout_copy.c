/* Copies between arrays in host memory. Elements of 4 bytes go four at a time, where they lie two
 * apart, are doubled, or are transposed. */
#include "core/integer.h"
#include "core/layout.h"
#include "core/process.h"

#include <stdlib.h>

/* A fill copies from a block that stays in the first-level cache. */
#define FILL_BLOCK 8192

/* A copy takes a few rows at a time, and of strided rows so few columns that the cache lines which
 * the rows share, as in a transpose, are still there for the next. */
#define BLOCK_ROWS 32
#define STRIDED_BLOCK_COLUMNS 32
#define BLOCK_ELEMENTS 16384

__extension__ typedef __int128 wide_integer;

typedef uint32_t quad __attribute__((vector_size(16)));

#if defined(__clang__)
#define PICK(left, right, ...) __builtin_shufflevector(left, right, __VA_ARGS__)
#else
#define PICK(left, right, ...) __builtin_shuffle(left, right, (quad){__VA_ARGS__})
#endif

static inline quad load(const char *from) {
    quad value;
    memcpy(&value, from, sizeof value);
    return value;
}

static inline void store(char *to, quad value) {
    memcpy(to, &value, sizeof value);
}

/* ---- Runs ---- */

static inline void copy_evenly(char *to, int64_t to_step, const char *from, int64_t from_step,
                               int64_t count, size_t size) {
#pragma GCC unroll 4
    for (int64_t index = 0; index < count; index++) {
        memcpy(to + index * to_step, from + index * from_step, size);
    }
}

/* It loads nothing past the last element. */
static void copy_every_second(char *to, const char *from, int64_t count) {
    for (; count >= 4; count -= 4, to += 16, from += 32) {
        store(to, PICK(load(from), load(from + 12), 0, 2, 5, 7));
    }
    copy_evenly(to, 4, from, 8, count, 4);
}

void layout_copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     size_t size) {
    if (to_step == (int64_t)size && from_step == to_step) {
        memcpy(to, from, (size_t)count * size);
    } else if (size == 4 && to_step == 4 && from_step == 8) {
        copy_every_second(to, from, count);
    } else if (size == 1) {
        copy_evenly(to, to_step, from, from_step, count, 1);
    } else if (size == 2) {
        copy_evenly(to, to_step, from, from_step, count, 2);
    } else if (size == 4) {
        copy_evenly(to, to_step, from, from_step, count, 4);
    } else if (size == 8) {
        copy_evenly(to, to_step, from, from_step, count, 8);
    } else if (size == 16) {
        copy_evenly(to, to_step, from, from_step, count, 16);
    } else {
        copy_evenly(to, to_step, from, from_step, count, size);
    }
}

/* ---- Resizing ---- */

int64_t layout_resized_index(int64_t index, int64_t to_extent, int64_t from_extent) {
    int64_t product = 0;
    return to_extent == from_extent ? index
           : __builtin_mul_overflow(index, from_extent, &product)
               ? (int64_t)((wide_integer)index * from_extent / to_extent)
               : product / to_extent;
}

/* The source index advances by a fraction, kept as a whole part and a remainder. */
static inline void resize_evenly(char *to, int64_t to_step, const char *from,
                                 const layout_stretch *along, size_t size) {
    const int64_t length = along->to_extent;
    const int64_t step = along->from_step;
    const int64_t whole = along->from_extent / length * step;
    const int64_t part = along->from_extent % length;
    const int64_t first = layout_resized_index(along->first, length, along->from_extent);
    int64_t remainder =
        (int64_t)((wide_integer)along->first * along->from_extent - (wide_integer)first * length);
    for (int64_t left = along->count, taken = first * step; left > 0; left--, to += to_step) {
        memcpy(to, from + taken, size);
        remainder += part;
        const bool carries = remainder >= length;
        remainder -= carries ? length : 0;
        taken += whole + (carries ? step : 0);
    }
}

/* Gives how many elements it has written. */
static int64_t copy_each_twice(char *to, const char *from, int64_t count) {
    for (int64_t left = count / 8; left > 0; left--, to += 32, from += 16) {
        const quad four = load(from);
        store(to, PICK(four, four, 0, 0, 1, 1));
        store(to + 16, PICK(four, four, 2, 2, 3, 3));
    }
    return count / 8 * 8;
}

void layout_resize_run(char *to, int64_t to_step, const char *row, layout_stretch along,
                       size_t size) {
    if (along.to_extent == along.from_extent) {
        layout_copy_run(to, to_step, row + along.first * along.from_step, along.from_step,
                        along.count, size);
        return;
    }
    if (size == 4 && to_step == 4 && along.from_step == 4 && along.first % 2 == 0 &&
        along.to_extent == 2 * along.from_extent) {
        const int64_t done = copy_each_twice(to, row + 2 * along.first, along.count);
        to += 4 * done;
        along.first += done;
        along.count -= done;
    }
    if (size == 1) {
        resize_evenly(to, to_step, row, &along, 1);
    } else if (size == 4) {
        resize_evenly(to, to_step, row, &along, 4);
    } else if (size == 8) {
        resize_evenly(to, to_step, row, &along, 8);
    } else {
        resize_evenly(to, to_step, row, &along, size);
    }
}

/* ---- Blocks ---- */

/* Four runs of four, so many bytes apart on each side. */
static inline void transpose_square(char *to, int64_t to_step, const char *from,
                                    int64_t from_step) {
    const quad runs[] = {load(from), load(from + from_step), load(from + 2 * from_step),
                         load(from + 3 * from_step)};
    const quad low[] = {PICK(runs[0], runs[1], 0, 4, 1, 5), PICK(runs[2], runs[3], 0, 4, 1, 5)};
    const quad high[] = {PICK(runs[0], runs[1], 2, 6, 3, 7), PICK(runs[2], runs[3], 2, 6, 3, 7)};
    store(to, PICK(low[0], low[1], 0, 1, 4, 5));
    store(to + to_step, PICK(low[0], low[1], 2, 3, 6, 7));
    store(to + 2 * to_step, PICK(high[0], high[1], 0, 1, 4, 5));
    store(to + 3 * to_step, PICK(high[0], high[1], 2, 3, 6, 7));
}

/* Copies four rows, between an array whose rows are contiguous and one whose columns are. */
static void transpose_rows(const sk_array *to, const sk_array *from, char *target,
                           const char *source, int64_t count) {
    const int64_t to_step = to->stride[to->stride[0] == 4];
    const int64_t from_step = from->stride[from->stride[0] == 4];
    const int64_t to_x = to->stride[0];
    const int64_t from_x = from->stride[0];
    int64_t x = 0;
    for (; x + 4 <= count; x += 4) {
        transpose_square(target + x * to_x, to_step, source + x * from_x, from_step);
    }
    for (int64_t y = 0; y < 4 && x < count; y++) {
        copy_evenly(target + x * to_x + y * to->stride[1], to_x,
                    source + x * from_x + y * from->stride[1], from_x, count - x, 4);
    }
}

static bool is_transposed(const sk_array *to, const sk_array *from, size_t size) {
    return size == 4 && to->extent[0] == from->extent[0] && to->extent[1] == from->extent[1] &&
           (to->stride[0] == 4) != (from->stride[0] == 4) && to->stride[to->stride[0] != 4] == 4 &&
           from->stride[from->stride[0] != 4] == 4;
}

static void copy_block(const sk_array *to, const sk_array *from, size_t size, int64_t corner[4],
                       int64_t columns, int64_t rows) {
    const layout_stretch along = {corner[0], integer_min(columns, to->extent[0] - corner[0]),
                                  to->extent[0], from->extent[0], from->stride[0]};
    const int64_t end = integer_min(corner[1] + rows, to->extent[1]);
    int64_t source[4] = {0};
    for (int dimension = 2; dimension < 4; dimension++) {
        source[dimension] =
            layout_resized_index(corner[dimension], to->extent[dimension], from->extent[dimension]);
    }
    for (const bool turns = is_transposed(to, from, size); turns && corner[1] + 4 <= end;
         corner[1] += 4) {
        source[1] = corner[1];
        transpose_rows(to, from, layout_element(to, corner),
                       layout_element(from, source) + corner[0] * from->stride[0], along.count);
    }
    if (to->extent[0] == from->extent[0] && to->extent[1] == from->extent[1]) {
        source[0] = corner[0];
        source[1] = corner[1];
        char *const target = layout_element(to, corner);
        const char *const start = layout_element(from, source);
        for (int64_t y = 0; y < end - corner[1]; y++) {
            layout_copy_run(target + y * to->stride[1], to->stride[0], start + y * from->stride[1],
                            from->stride[0], along.count, size);
        }
        return;
    }
    const char *before = NULL;
    for (; corner[1] < end; corner[1]++) {
        source[1] = layout_resized_index(corner[1], to->extent[1], from->extent[1]);
        char *const target = layout_element(to, corner);
        const char *const row = layout_element(from, source);
        if (row == before) {
            layout_copy_run(target, to->stride[0], target - to->stride[1], to->stride[0],
                            along.count, size);
        } else {
            layout_resize_run(target, to->stride[0], row, along, size);
        }
        before = row;
    }
}

typedef struct block_copy {
    const sk_array *to;
    const sk_array *from;
    size_t size;
    int64_t columns;
    int64_t rows;
    int64_t blocks[4];
} block_copy;

static void copy_numbered_block(const block_copy *job, int64_t number) {
    int64_t corner[4];
    layout_position(number, job->blocks, corner);
    corner[0] *= job->columns;
    corner[1] *= job->rows;
    copy_block(job->to, job->from, job->size, corner, job->columns, job->rows);
}

/* Even a team of one costs OpenMP an allocation. */
static void copy_blocks(const sk_array *to, const sk_array *from, size_t size) {
    const int64_t rows = integer_min(to->extent[1], BLOCK_ROWS);
    const bool crosses = rows > 1 && (llabs(to->stride[0]) > llabs(to->stride[1]) ||
                                      llabs(from->stride[0]) > llabs(from->stride[1]));
    const int64_t columns = crosses ? STRIDED_BLOCK_COLUMNS : BLOCK_ELEMENTS;
    const block_copy job = {to,
                            from,
                            size,
                            columns,
                            rows,
                            {integer_divide_up(to->extent[0], columns),
                             integer_divide_up(to->extent[1], rows), to->extent[2], to->extent[3]}};
    const int64_t count = layout_count(job.blocks);
    const int threads = process_copying_threads(layout_count(to->extent) * (int64_t)size);
    for (int64_t block = 0; threads == 1 && block < count; block++) {
        copy_numbered_block(&job, block);
    }
    if (threads > 1) {
#pragma omp parallel for num_threads(threads)
        for (int64_t block = 0; block < count; block++) {
            copy_numbered_block(&job, block);
        }
    }
}

/* ---- Arrays ---- */

static void copy_bytes(char *to, const char *from, int64_t size) {
    const int threads = process_copying_threads(size);
    if (threads == 1 || llabs((int64_t)((uintptr_t)to - (uintptr_t)from)) < size) {
        memmove(to, from, (size_t)size);
        return;
    }
    const int64_t share = integer_divide_up(size, threads);
#pragma omp parallel for num_threads(threads)
    for (int64_t start = 0; start < size; start += share) {
        memcpy(to + start, from + start, (size_t)integer_min(share, size - start));
    }
}

void layout_copy(const sk_array *to, const sk_array *from, size_t size) {
    const int64_t count = layout_count(to->extent);
    if (count == 0) {
        return;
    }
    if (memcmp(to->extent, from->extent, sizeof to->extent) == 0 && layout_is_packed(to, size) &&
        layout_is_packed(from, size)) {
        copy_bytes(to->data, from->data, count * (int64_t)size);
    } else {
        copy_blocks(to, from, size);
    }
}

/* Repeats the first element of a packed row through the rest of it. */
static void repeat_first(char *row, int64_t count, size_t size) {
    const int64_t block = integer_max(1, FILL_BLOCK / (int64_t)size);
    for (int64_t done = 1; done < count;) {
        const int64_t step = integer_min(integer_min(done, block), count - done);
        memcpy(row + (size_t)done * size, row, (size_t)step * size);
        done += step;
    }
}

void layout_fill(const sk_array *array, const void *value, size_t size) {
    const int64_t count = layout_count(array->extent);
    if (count == 0) {
        return;
    }
    memmove(array->data, value, size);
    if (layout_is_packed(array, size)) {
        repeat_first(array->data, count, size);
        return;
    }
    const int first_uneven = array->stride[0] == (int64_t)size ? 1 : 0;
    int64_t position[4] = {0};
    do {
        char *const start = layout_element(array, position);
        memmove(start, array->data, size);
        repeat_first(start, first_uneven == 1 ? array->extent[0] : 1, size);
    } while (layout_advance(position, array->extent, first_uneven));
}
