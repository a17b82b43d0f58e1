/* Elements in host memory. */
#include "ir/array.h"

#include "ir/arith.h"

#include <string.h>

uint64_t ir_load_field(const ir_field *field, const void *element) {
    union {
        int8_t i8;
        uint8_t u8;
        int16_t i16;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } cell = {0};
    memcpy(&cell, (const char *)element + field->offset, ir_kind_size(field->kind));
    switch (ir_kind_size(field->kind)) {
    case 1:
        return ir_bits_of_int(IR_I32, field->kind == IR_I8 ? cell.i8 : cell.u8);
    case 2:
        return ir_bits_of_int(IR_I32, field->kind == IR_I16 ? cell.i16 : cell.u16);
    case 4:
        return cell.u32;
    default:
        return cell.u64;
    }
}

void ir_store_field(const ir_field *field, void *element, uint64_t bits) {
    char *to = (char *)element + field->offset;
    const uint32_t size = ir_kind_size(field->kind);
    if (size == 1)
        memcpy(to, &(uint8_t){(uint8_t)bits}, 1);
    else if (size == 2)
        memcpy(to, &(uint16_t){(uint16_t)bits}, 2);
    else if (size == 4)
        memcpy(to, &(uint32_t){(uint32_t)bits}, 4);
    else
        memcpy(to, &bits, 8);
}

bool ir_next_position(int64_t *position, const int64_t *extent) {
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        if (++position[axis] < extent[axis])
            return true;
        position[axis] = 0;
    }
    return false;
}

int64_t ir_position_count(const int64_t *extent) {
    return extent[0] * extent[1] * extent[2] * extent[3];
}

void *ir_element_at(const ir_array *array, const int64_t *position) {
    int64_t offset = 0;
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        offset += position[axis] * array->stride[axis];
    return (char *)array->data + offset;
}
