/* Shapes, strides, and copies between arrays in host memory. */
#include "core/layout.h"

#include "core/error.h"
#include "core/integer.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

/* Leaves room to add a few offsets without overflow. */
#define LARGEST_ARRAY ((size_t)1 << 60)

/* A fill copies from a block that stays in the first-level cache. */
#define FILL_BLOCK 8192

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

/* The common sizes become single moves. */
static void copy_element(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else {
        memcpy(to, from, size);
    }
}

static void copy_row(char *to, const sk_array *to_array, const char *from,
                     const sk_array *from_array, size_t size) {
    const int64_t length = to_array->extent[0];
    const int64_t to_stride = to_array->stride[0];
    const int64_t from_stride = from_array->stride[0];
    if (length == from_array->extent[0] && to_stride == from_stride && to_stride == (int64_t)size) {
        memcpy(to, from, (size_t)length * size);
        return;
    }
    /* The source index advances by a fraction, kept as a whole part and a remainder. */
    const int64_t whole = from_array->extent[0] / length;
    const int64_t part = from_array->extent[0] % length;
    int64_t source = 0;
    int64_t remainder = 0;
    for (int64_t x = 0; x < length; x++) {
        copy_element(to + x * to_stride, from + source * from_stride, size);
        source += whole;
        remainder += part;
        if (remainder >= length) {
            remainder -= length;
            source++;
        }
    }
}

static int64_t resized_index(int64_t index, int64_t to_extent, int64_t from_extent) {
    return to_extent == from_extent ? index
                                    : (int64_t)((wide_integer)index * from_extent / to_extent);
}

void layout_copy(const sk_array *to, const sk_array *from, size_t size) {
    const int64_t count = layout_count(to->extent);
    if (count == 0) {
        return;
    }
    if (memcmp(to->extent, from->extent, sizeof to->extent) == 0 && layout_is_packed(to, size) &&
        layout_is_packed(from, size)) {
        memmove(to->data, from->data, (size_t)count * size);
        return;
    }
    int64_t position[4] = {0};
    do {
        int64_t source[4] = {0};
        for (int dimension = 1; dimension < 4; dimension++) {
            source[dimension] =
                resized_index(position[dimension], to->extent[dimension], from->extent[dimension]);
        }
        copy_row(layout_element(to, position), to, layout_element(from, source), from, size);
    } while (layout_advance(position, to->extent, 1));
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
