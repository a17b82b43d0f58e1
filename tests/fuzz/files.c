/* Reads a data file into an array. The first byte picks the format and the type of element. */
#include "formats/format.h"
#include "formats/market.h"
#include "fuzz.h"

#include <stdlib.h>

enum { LONGEST_SIZE = 3 };

static const ir_field floats[] = {{IR_F32, 0, "_x", false}, {IR_F32, 4, "_y", false}};
static const ir_field bytes[] = {
    {IR_U8, 0, "_x", false}, {IR_U8, 1, "_y", false}, {IR_U8, 2, "_z", false}};
static const ir_field mixed[] = {{IR_U8, 0, "_alive", true}, {IR_I64, 8, "_tag", false}};
static const ir_member members[] = {{.name = "alive"}, {.name = "tag"}};
static const ir_element elements[] = {
    {.name = "float", .size = 4, .alignment = 4, .fields = floats, .field_count = 1},
    {.name = "float2", .size = 8, .alignment = 4, .fields = floats, .field_count = 2},
    {.name = "uchar3", .size = 3, .alignment = 1, .fields = bytes, .field_count = 3},
    {.name = "Record",
     .size = 16,
     .alignment = 8,
     .fields = mixed,
     .field_count = 2,
     .members = members,
     .member_count = 2}};

/* A few bytes of a sparse matrix may rightly ask for gigabytes. */
static bool has_long_number(const uint8_t *data, size_t size) {
    size_t digits = 0;
    for (size_t i = 0; i < size && digits <= LONGEST_SIZE; i++)
        digits = data[i] >= '0' && data[i] <= '9' ? digits + 1 : 0;
    return digits > LONGEST_SIZE;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const format *const formats[] = {&npy_format, &csv_format, &png_format, &market_format};
    static const char *const parts[] = {"", "2,x", "values", "row_start"};
    const format *kind = size > 1 ? formats[*data & 3] : NULL;
    if (!kind || kind->missing || (kind == &market_format && has_long_number(data, size)))
        return 0;
    arena memory = {0};
    array result = {.element = &elements[*data >> 2 & 3]};
    sparse_matrix *matrices = NULL;
    char *copy = memcpy(malloc(size - 1), data + 1, size - 1);
    reading input = {&memory,
                     "file",
                     parts[*data >> 4 & 3],
                     "x",
                     .descriptor = -1,
                     .bytes = copy,
                     .size = size - 1,
                     .result = &result,
                     .matrices = &matrices};
    const bool is_read = kind->read(&input);
    if (is_read && array_bytes(&result) > result.mapping_size)
        abort();
    if (result.mapping != copy)
        array_release(&result);
    market_release(matrices);
    free(copy);
    arena_release(&memory);
    return 0;
}
