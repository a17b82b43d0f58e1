/* Transposes between packed elements and one register for each field, by shuffles of two. An even
 * count splits in halves, which value numbering shares among the fields. */
#include "passes/wide.h"

#include <string.h>

static ir_node *shuffle(ir_builder *b, ir_node *x, ir_node *y, const uint8_t *pattern) {
    ir_detail detail = {.bits = 0};
    memcpy(detail.pattern, pattern, x->type.lanes);
    return ir_make(b, IR_SHUFFLE, x->type, detail, IR_LIST(x, y));
}

ir_node *wide_swap(ir_builder *b, ir_node *vector, uint32_t distance) {
    uint8_t pattern[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < vector->type.lanes; i++)
        pattern[i] = (uint8_t)(i ^ distance);
    return shuffle(b, vector, vector, pattern);
}

/* The even lanes of two registers, or the odd ones. */
static ir_node *alternate(ir_builder *b, ir_node *x, ir_node *y, uint32_t odd) {
    uint8_t pattern[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < x->type.lanes; i++)
        pattern[i] = (uint8_t)(2 * i + odd);
    return shuffle(b, x, y, pattern);
}

/* Lane i of the result is lane `lanes[i]` of register `registers[i]`. It takes them in turn. */
static ir_node *collect(ir_builder *b, ir_node *const *from, uint32_t count,
                        const uint8_t *registers, const uint8_t *lanes) {
    const uint32_t width = from[0]->type.lanes;
    uint8_t pattern[IR_MOST_LANES] = {0};
    memcpy(pattern, lanes, width);
    ir_node *result = from[registers[0]];
    bool shuffled = false;
    for (uint32_t next = 0; next < count; next++) {
        if (next == registers[0] || !memchr(registers, (int)next, width))
            continue;
        for (uint32_t i = 0; i < width; i++)
            pattern[i] = (uint8_t)(registers[i] == next ? width + lanes[i]
                                   : shuffled           ? i
                                                        : lanes[i]);
        result = shuffle(b, result, from[next], pattern);
        shuffled = true;
    }
    return shuffled ? result : shuffle(b, result, result, pattern);
}

ir_node *wide_unpack(ir_builder *b, ir_node *const *packed, uint32_t count, uint32_t field) {
    if (count <= 1)
        return packed[0];
    if (count % 2 == 0) {
        ir_node *halves[IR_MOST_LANES / 2] = {0};
        for (size_t i = 0; i < count / 2; i++)
            halves[i] = alternate(b, packed[2 * i], packed[2 * i + 1], field % 2);
        return wide_unpack(b, halves, count / 2, field / 2);
    }
    const uint32_t width = packed[0]->type.lanes;
    uint8_t registers[IR_MOST_LANES] = {0};
    uint8_t lanes[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < width; i++) {
        registers[i] = (uint8_t)((field + i * count) / width);
        lanes[i] = (uint8_t)((field + i * count) % width);
    }
    return collect(b, packed, count, registers, lanes);
}

/* Register `index` of the elements that `count` fields make. */
static ir_node *interleave(ir_builder *b, ir_node *const *fields, uint32_t count, uint32_t index) {
    const uint32_t width = fields[0]->type.lanes;
    uint8_t registers[IR_MOST_LANES] = {0};
    uint8_t lanes[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < width; i++) {
        registers[i] = (uint8_t)((index * width + i) % count);
        lanes[i] = (uint8_t)((index * width + i) / count);
    }
    return collect(b, fields, count, registers, lanes);
}

void wide_pack(ir_builder *b, ir_node **fields, uint32_t count) {
    ir_node *from[IR_MOST_LANES] = {0};
    if (count % 2) {
        memcpy((void *)from, (void *)fields, count * sizeof(ir_node *));
        for (uint32_t i = 0; count > 1 && i < count; i++)
            fields[i] = interleave(b, from, count, i);
        return;
    }
    const uint32_t half = count / 2;
    for (uint32_t i = 0; i < count; i++)
        from[i % 2 * half + i / 2] = fields[i];
    wide_pack(b, from, half);
    wide_pack(b, from + half, half);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = interleave(b, (ir_node *[]){from[i / 2], from[half + i / 2]}, 2, i % 2);
}

ir_node *wide_repeat(ir_builder *b, ir_node *vector, uint32_t count, uint32_t index) {
    uint8_t pattern[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < vector->type.lanes; i++)
        pattern[i] = (uint8_t)((index * vector->type.lanes + i) / count);
    return shuffle(b, vector, vector, pattern);
}
