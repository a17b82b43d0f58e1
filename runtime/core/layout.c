/* Shapes and strides. */
#include "core/layout.h"

#include "core/error.h"

#include <inttypes.h>
#include <stdio.h>

/* Leaves room to add a few offsets without overflow. */
#define LARGEST_ARRAY ((size_t)1 << 60)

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

layout_text layout_describe(const int64_t extent[4], int rank) {
    layout_text result = {""};
    size_t length = 0;
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
        length += (size_t)snprintf(result.text + length, sizeof result.text - length,
                                   "%" PRId64 "%s", extent[dimension], dimension > 0 ? "x" : "");
    }
    return result;
}
