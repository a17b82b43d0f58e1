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

layout_text layout_describe(const int64_t extent[4], int rank) {
    layout_text result = {""};
    size_t length = 0;
    for (int dimension = rank - 1; dimension >= 0; dimension--) {
        length += (size_t)snprintf(result.text + length, sizeof result.text - length,
                                   "%" PRId64 "%s", extent[dimension], dimension > 0 ? "x" : "");
    }
    return result;
}
