/* Single numbers, between the fields of elements and text. */
#ifndef STREAMCC_COMMANDS_DATA_NUMBER_H
#define STREAMCC_COMMANDS_DATA_NUMBER_H

#include "ir/module.h"

#include <math.h>
#include <string.h>

/* It holds every value of every field. */
typedef long double number;

/* What storing a number did to it. From LOSS_FRACTION on, the field cannot stand for it. */
typedef enum number_loss {
    LOSS_NONE,
    LOSS_ROUNDED,
    LOSS_FRACTION,
    LOSS_RANGE,
    LOSS_NO_NUMBER /* of text */
} number_loss;

number number_load(const ir_field *field, const void *element);

/* The field takes the nearest value towards zero that it has. */
number_loss number_store_integer(const ir_field *field, void *element, number value);

/* It is inline because a call passes a long double through memory, which costs more than the rest.
 */
static inline number_loss number_store(const ir_field *field, void *element, number value) {
    if (!ir_is_real(field->kind))
        return number_store_integer(field, element, value);
    const float single = (float)value;
    const double held = field->kind == IR_F32 ? single : (double)value;
    if (field->kind == IR_F32)
        memcpy((char *)element + field->offset, &single, sizeof single);
    else
        memcpy((char *)element + field->offset, &held, sizeof held);
    return held == value || isnan(held) ? LOSS_NONE : isinf(held) ? LOSS_RANGE : LOSS_ROUNDED;
}

/* The least and the greatest finite value. */
number number_least(const ir_field *field);
number number_greatest(const ir_field *field);

/* Stores a decimal or hexadecimal number, inf, nan, true or false. A real takes the nearest value,
 * which is a loss only if that is 0, or if the text is an integer. */
number_loss number_store_text(const ir_field *field, void *element, const char *string,
                              size_t length);
bool number_parse(const char *string, size_t length, number *value);

enum { NUMBER_TEXT_SIZE = 32 };

/* Writes few digits that read back as the same value, with no zero byte. Returns their count. */
size_t number_format(const ir_field *field, const void *element, char *out);

/* Writes each field of an element, with the separator after it. */
size_t number_format_all(const ir_element *type, const void *element, char separator, char *out);
const char *number_text(arena *owner, const ir_field *field, const void *element);

/* Of a value that memory of this kind can hold. */
const char *number_value_text(arena *owner, ir_kind kind, number value);

/* "uchar", "float" */
const char *number_type_name(const ir_field *field);

#endif
