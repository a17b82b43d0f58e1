/* Arrays in host memory, as the interpreter and the commands see them. */
#ifndef STREAMCC_IR_ARRAY_H
#define STREAMCC_IR_ARRAY_H

#include "ir/module.h"

/* Element (x, y, z, w) lies at data + x * stride[0] + y * stride[1] + ..., in bytes. Of a value,
 * only `data` counts, and so of a count, which is a size_t. The result of a reduction to one value
 * has extents of 1. */
typedef struct ir_array {
    void *data;
    int64_t extent[IR_AXES];
    int64_t stride[IR_AXES];
} ir_array;

/* Between a field of the element at an address, and the bits of its value. */
uint64_t ir_load_field(const ir_field *field, const void *element);
void ir_store_field(const ir_field *field, void *element, uint64_t bits);

/* Steps to the next position in row-major order. After the last it gives false, and all zeros. */
bool ir_next_position(int64_t *position, const int64_t *extent);
int64_t ir_position_count(const int64_t *extent);
void *ir_element_at(const ir_array *array, const int64_t *position);

#endif
