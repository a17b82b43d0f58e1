/* Packed arrays of a kernel's elements in the host's memory, and their shapes. */
#ifndef STREAMCC_COMMANDS_DATA_ARRAY_H
#define STREAMCC_COMMANDS_DATA_ARRAY_H

#include "ir/module.h"

#include <streamrt.h>

/* Starts as `(array){.element = ...}`, with a shape of rank 0 and no memory. */
typedef struct array {
    const ir_element *element;
    sk_shape shape;
    void *data;
    void *mapping; /* that holds the data: of a file, or anonymous */
    size_t mapping_size;
} array;

/* Gives it zeroed memory, which costs nothing until it is touched. False after a message. */
bool array_allocate(array *self, sk_shape shape);
bool array_copy(array *to, const array *from);
void array_release(array *self);

size_t array_bytes(const array *self);

static inline void *array_at(const array *self, size_t index) {
    return (char *)self->data + index * self->element->size;
}

/* Reads "480x640". An extent may be written as 1e6, or end in k or M for 2^10 and 2^20. */
bool shape_parse(const char *string, sk_shape *shape);
const char *shape_text(arena *owner, sk_shape shape);

/* The subscripts of the element at an index, as "[2][5]". */
const char *shape_position_text(arena *owner, sk_shape shape, size_t index);
const char *shape_subscripts(arena *owner, const size_t *extents, int rank, size_t index);

/* SIZE_MAX if there are more. */
size_t shape_count(sk_shape shape);
size_t shape_product(const size_t *extents, int rank);

/* Axis 0 is x, the fastest. Those past the rank have an extent of 1. */
size_t shape_extent(sk_shape shape, int axis);
bool shape_equal(sk_shape left, sk_shape right);

#endif
