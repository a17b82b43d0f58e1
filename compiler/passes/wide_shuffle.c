/* Transposes between packed elements and one register for each field, by shuffles of two. The
 * fields split in two groups again and again, which value numbering shares among the fields. */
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

/* A field that is collected by itself takes a shuffle for each register, or for each lane. */
static bool splits(uint32_t count, uint32_t width) {
    return count >= 5 && width >= 8;
}

/* The fields of an odd count that go in the first group. The count that is left is even. */
static uint32_t first_group(uint32_t count) {
    return count / 2 | 1;
}

/* Register `index` of the elements that hold only `size` of the fields, from `first` on. */
static ir_node *narrow(ir_builder *b, ir_node *const *packed, uint32_t count, uint32_t first,
                       uint32_t size, uint32_t index) {
    const uint32_t width = packed[0]->type.lanes;
    uint8_t registers[IR_MOST_LANES] = {0};
    uint8_t lanes[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < width; i++) {
        const uint32_t scalar = index * width + i;
        const uint32_t source = scalar / size * count + first + scalar % size;
        registers[i] = (uint8_t)(source / width);
        lanes[i] = (uint8_t)(source % width);
    }
    return collect(b, packed, count, registers, lanes);
}

ir_node *wide_unpack(ir_builder *b, ir_node *const *packed, uint32_t count, uint32_t field) {
    if (count <= 1)
        return packed[0];
    if (count % 2 == 0) {
        ir_node *halves[WIDE_MOST_PACKED / 2] = {0};
        for (size_t i = 0; i < count / 2; i++)
            halves[i] = alternate(b, packed[2 * i], packed[2 * i + 1], field % 2);
        return wide_unpack(b, halves, count / 2, field / 2);
    }
    if (!splits(count, packed[0]->type.lanes))
        return narrow(b, packed, count, field, 1, 0);
    const uint32_t first = field < first_group(count) ? 0 : first_group(count);
    const uint32_t size = first ? count - first : first_group(count);
    ir_node *group[WIDE_MOST_PACKED] = {0};
    for (uint32_t i = 0; i < size; i++)
        group[i] = narrow(b, packed, count, first, size, i);
    return wide_unpack(b, group, size, field - first);
}

/* Register `index` of the elements that `count` fields make. Those come in a group of `first` and
 * one of the rest, each packed by itself; or if that is 0, each in a register of its own. */
static ir_node *interleave(ir_builder *b, ir_node *const *fields, uint32_t count, uint32_t first,
                           uint32_t index) {
    const uint32_t width = fields[0]->type.lanes;
    uint8_t registers[IR_MOST_LANES] = {0};
    uint8_t lanes[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < width; i++) {
        const uint32_t field = (index * width + i) % count;
        const uint32_t start = !first ? field : field < first ? 0 : first;
        const uint32_t size = !first ? 1 : field < first ? first : count - first;
        const uint32_t source = start * width + (index * width + i) / count * size + field - start;
        registers[i] = (uint8_t)(source / width);
        lanes[i] = (uint8_t)(source % width);
    }
    return collect(b, fields, count, registers, lanes);
}

static void pack_odd(ir_builder *b, ir_node **fields, uint32_t count) {
    const uint32_t first = splits(count, fields[0]->type.lanes) ? first_group(count) : 0;
    ir_node *from[WIDE_MOST_PACKED] = {0};
    memcpy((void *)from, (void *)fields, count * sizeof(ir_node *));
    if (first) {
        wide_pack(b, from, first);
        wide_pack(b, from + first, count - first);
    }
    for (uint32_t i = 0; count > 1 && i < count; i++)
        fields[i] = interleave(b, from, count, first, i);
}

void wide_pack(ir_builder *b, ir_node **fields, uint32_t count) {
    ir_node *from[WIDE_MOST_PACKED] = {0};
    if (count % 2) {
        pack_odd(b, fields, count);
        return;
    }
    const uint32_t half = count / 2;
    for (uint32_t i = 0; i < count; i++)
        from[i % 2 * half + i / 2] = fields[i];
    wide_pack(b, from, half);
    wide_pack(b, from + half, half);
    for (uint32_t i = 0; i < count; i++)
        fields[i] = interleave(b, (ir_node *[]){from[i / 2], from[half + i / 2]}, 2, 0, i % 2);
}

ir_node *wide_repeat(ir_builder *b, ir_node *vector, uint32_t count, uint32_t index) {
    uint8_t pattern[IR_MOST_LANES] = {0};
    for (uint32_t i = 0; i < vector->type.lanes; i++)
        pattern[i] = (uint8_t)((index * vector->type.lanes + i) / count);
    return shuffle(b, vector, vector, pattern);
}
