/* Arrays in host memory: their strides, their positions, and copies between them.
 *
 * A dimension of extent 1 has stride 0, except x, which then has the element's size. */
#ifndef STREAMRT_CORE_LAYOUT_H
#define STREAMRT_CORE_LAYOUT_H

#include <streamrt/module.h>
#include <string.h>

static inline int64_t layout_count(const int64_t extent[4]) {
    return extent[0] * extent[1] * extent[2] * extent[3];
}

static inline bool layout_any_above(const int64_t extent[4], int64_t limit) {
    return extent[0] > limit || extent[1] > limit || extent[2] > limit || extent[3] > limit;
}

static inline void layout_box_extent(const sk_box *box, int64_t extent[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        extent[dimension] = box->hi[dimension] - box->lo[dimension];
    }
}

static inline int64_t layout_offset(const sk_array *array, const int64_t position[4]) {
    return position[0] * array->stride[0] + position[1] * array->stride[1] +
           position[2] * array->stride[2] + position[3] * array->stride[3];
}

static inline char *layout_element(const sk_array *array, const int64_t position[4]) {
    return (char *)array->data + layout_offset(array, position);
}

/* Moves `position` on in row-major order, in the dimensions from `first` up. Returns false, with
 * those back at 0, after the last. */
static inline bool layout_advance(int64_t position[4], const int64_t extent[4], int first) {
    for (int dimension = first; dimension < 4; dimension++) {
        if (++position[dimension] < extent[dimension]) {
            return true;
        }
        position[dimension] = 0;
    }
    return false;
}

/* Between a position and its number in row-major order. */
int64_t layout_index(const int64_t position[4], const int64_t extent[4]);
void layout_position(int64_t index, const int64_t extent[4], int64_t position[4]);

/* Checks a user's shape of elements of `size` bytes, and gives its four extents. */
sk_status layout_from_shape(sk_shape shape, size_t size, int64_t extent[4]);

/* The next three are written out, since a struct that a loop has just filled is slow to copy. */
static inline sk_shape layout_shape(const int64_t extent[4], int rank) {
    return (sk_shape){rank,
                      {rank > 0 ? (size_t)extent[rank - 1] : 0,
                       rank > 1 ? (size_t)extent[rank - 2] : 0,
                       rank > 2 ? (size_t)extent[rank - 3] : 0, rank > 3 ? (size_t)extent[0] : 0}};
}

static inline sk_array layout_packed(void *data, const int64_t extent[4], size_t size) {
    const int64_t row = (int64_t)size * extent[0];
    const int64_t plane = row * extent[1];
    return (sk_array){data,
                      {extent[0], extent[1], extent[2], extent[3]},
                      {(int64_t)size, extent[1] == 1 ? 0 : row, extent[2] == 1 ? 0 : plane,
                       extent[3] == 1 ? 0 : plane * extent[2]}};
}

static inline bool layout_is_packed(const sk_array *array, size_t size) {
    const int64_t *const extent = array->extent;
    const sk_array packed = layout_packed(NULL, extent, size);
    return (extent[0] <= 1 || array->stride[0] == packed.stride[0]) &&
           (extent[1] <= 1 || array->stride[1] == packed.stride[1]) &&
           (extent[2] <= 1 || array->stride[2] == packed.stride[2]) &&
           (extent[3] <= 1 || array->stride[3] == packed.stride[3]);
}

/* The common sizes become single moves. */
static inline void layout_copy_element(void *to, const void *from, size_t size) {
    if (size == 4) {
        memcpy(to, from, 4);
    } else if (size == 8) {
        memcpy(to, from, 8);
    } else {
        memcpy(to, from, size);
    }
}

/* Copies `count` elements that lie so many bytes apart on each side. */
void layout_copy_run(char *to, int64_t to_step, const char *from, int64_t from_step, int64_t count,
                     size_t size);

/* The index that a resized array reads: index * from_extent / to_extent. */
int64_t layout_resized_index(int64_t index, int64_t to_extent, int64_t from_extent);

/* Some elements of a row that is resized, and the bytes between those of the row itself. */
typedef struct layout_stretch {
    int64_t first;
    int64_t count;
    int64_t to_extent;
    int64_t from_extent;
    int64_t from_step;
} layout_stretch;

void layout_resize_run(char *to, int64_t to_step, const char *row, layout_stretch along,
                       size_t size);

/* Sets each element of `to` from `from`, which is resized where their extents differ. Only packed
 * arrays of one shape may overlap. Large copies use several threads. */
void layout_copy(const sk_array *to, const sk_array *from, size_t size);

/* `value` may be one of the array's own elements. */
void layout_fill(const sk_array *array, const void *value, size_t size);

/* Such as "480x640", slowest dimension first. */
typedef struct layout_text {
    char text[96];
} layout_text;
layout_text layout_describe(const int64_t extent[4], int rank);

#endif
