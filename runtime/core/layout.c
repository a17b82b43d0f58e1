/* Shapes, strides, and copies between arrays in host memory. */
#include "core/layout.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/process.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

/* Leaves room to add a few offsets without overflow. */
#define LARGEST_ARRAY ((size_t)1 << 60)

/* A fill copies from a block that stays in the first-level cache. */
#define FILL_BLOCK 8192

/* A copy takes a few rows at a time, and of strided rows so few columns that the cache lines which
 * the rows share, as in a transpose, are still there for the next. */
#define BLOCK_ROWS 32
#define STRIDED_BLOCK_COLUMNS 32
#define BLOCK_ELEMENTS 16384

__extension__ typedef __int128 wide_integer;

int64_t layout_index(const int64_t position[4], const int64_t extent[4]) {
    return position[0] +
           extent[0] * (position[1] + extent[1] * (position[2] + extent[2] * position[3]));
}

void layout_position(int64_t index, const int64_t extent[4], int64_t position[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        if (index < extent[dimension]) {
            position[dimension] = index;
            index = 0;
        } else {
            position[dimension] = index % extent[dimension];
            index /= extent[dimension];
        }
    }
}

sk_status layout_from_shape(sk_shape shape, size_t size, int64_t extent[4]) {
    if (shape.rank < 1 || shape.rank > 4) {
        return ERROR_SET(SK_ERROR_SHAPE, "a shape has rank 1 to 4, not %d", shape.rank);
    }
    size_t total = size;
    for (int dimension = 0; dimension < 4; dimension++) {
        const size_t length = dimension < shape.rank ? shape.extent[shape.rank - 1 - dimension] : 1;
        if (__builtin_mul_overflow(total, length ? length : 1, &total) || total > LARGEST_ARRAY) {
            return ERROR_SET(SK_ERROR_SHAPE,
                             "the extent %zu makes the shape too large for any memory: the limit "
                             "is 2^60 bytes",
                             length);
        }
        extent[dimension] = (int64_t)length;
    }
    return SK_OK;
}

sk_shape layout_shape(const int64_t extent[4], int rank) {
    sk_shape shape = {.rank = rank};
    for (int dimension = 0; dimension < rank; dimension++) {
        shape.extent[rank - 1 - dimension] = (size_t)extent[dimension];
    }
    return shape;
}

sk_array layout_packed(void *data, const int64_t extent[4], size_t size) {
    sk_array array = {.data = data};
    int64_t stride = (int64_t)size;
    for (int dimension = 0; dimension < 4; dimension++) {
        array.extent[dimension] = extent[dimension];
        array.stride[dimension] = dimension > 0 && extent[dimension] == 1 ? 0 : stride;
        stride *= extent[dimension];
    }
    return array;
}

bool layout_is_packed(const sk_array *array, size_t size) {
    int64_t stride = (int64_t)size;
    for (int dimension = 0; dimension < 4; dimension++) {
        if (array->extent[dimension] > 1 && array->stride[dimension] != stride) {
            return false;
        }
        stride *= array->extent[dimension];
    }
    return true;
}

static inline void copy_evenly(char *to, int64_t to_step, const char *from, int64_t from_step,
                               int64_t count, size_t size) {
    for (int64_t index = 0; index < count; index++) {
        memcpy(to + index * to_step, from + index * from_step, size);
    }
}

void layout_copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     size_t size) {
    if (to_step == (int64_t)size && from_step == to_step) {
        memcpy(to, from, (size_t)count * size);
    } else if (size == 1) {
        copy_evenly(to, to_step, from, from_step, count, 1);
    } else if (size == 4) {
        copy_evenly(to, to_step, from, from_step, count, 4);
    } else if (size == 8) {
        copy_evenly(to, to_step, from, from_step, count, 8);
    } else {
        copy_evenly(to, to_step, from, from_step, count, size);
    }
}

int64_t layout_resized_index(int64_t index, int64_t to_extent, int64_t from_extent) {
    return to_extent == from_extent ? index
                                    : (int64_t)((wide_integer)index * from_extent / to_extent);
}

/* The source index advances by a fraction, kept as a whole part and a remainder. */
static void resize_run(const sk_array *to, const sk_array *from, const int64_t position[4],
                       const int64_t source[4], int64_t count, size_t size) {
    char *const target = layout_element(to, position);
    const char *const origin = layout_element(from, source);
    const int64_t length = to->extent[0];
    const int64_t whole = from->extent[0] / length;
    const int64_t part = from->extent[0] % length;
    int64_t remainder = (int64_t)((wide_integer)position[0] * from->extent[0] % length);
    for (int64_t x = 0, taken = 0; x < count; x++) {
        layout_copy_element(target + x * to->stride[0], origin + taken * from->stride[0], size);
        taken += whole;
        remainder += part;
        if (remainder >= length) {
            remainder -= length;
            taken++;
        }
    }
}

static void copy_block(const sk_array *to, const sk_array *from, size_t size,
                       const int64_t corner[4], int64_t columns, int64_t rows) {
    const int64_t count = integer_min(columns, to->extent[0] - corner[0]);
    int64_t position[4];
    int64_t source[4];
    for (int dimension = 0; dimension < 4; dimension++) {
        position[dimension] = corner[dimension];
        source[dimension] =
            layout_resized_index(corner[dimension], to->extent[dimension], from->extent[dimension]);
    }
    for (; position[1] < integer_min(corner[1] + rows, to->extent[1]); position[1]++) {
        source[1] = layout_resized_index(position[1], to->extent[1], from->extent[1]);
        if (to->extent[0] != from->extent[0]) {
            resize_run(to, from, position, source, count, size);
        } else {
            layout_copy_run(layout_element(to, position), to->stride[0],
                            layout_element(from, source), from->stride[0], count, size);
        }
    }
}

static void copy_blocks(const sk_array *to, const sk_array *from, size_t size) {
    const int64_t rows = integer_min(to->extent[1], BLOCK_ROWS);
    const bool crosses = rows > 1 && (llabs(to->stride[0]) > llabs(to->stride[1]) ||
                                      llabs(from->stride[0]) > llabs(from->stride[1]));
    const int64_t columns = crosses ? STRIDED_BLOCK_COLUMNS : BLOCK_ELEMENTS;
    const int64_t blocks[4] = {integer_divide_up(to->extent[0], columns),
                               integer_divide_up(to->extent[1], rows), to->extent[2],
                               to->extent[3]};
    const int64_t count = layout_count(blocks);
    const int threads = process_copying_threads(layout_count(to->extent) * (int64_t)size);
#pragma omp parallel for num_threads(threads) if (threads > 1)
    for (int64_t block = 0; block < count; block++) {
        int64_t corner[4];
        layout_position(block, blocks, corner);
        corner[0] *= columns;
        corner[1] *= rows;
        copy_block(to, from, size, corner, columns, rows);
    }
}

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

layout_text layout_describe(const int64_t extent[4], int rank) {
    layout_text result = {""};
    size_t length = 0;
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
        length += (size_t)snprintf(result.text + length, sizeof result.text - length,
                                   "%" PRId64 "%s", extent[dimension], dimension > 0 ? "x" : "");
    }
    return result;
}
