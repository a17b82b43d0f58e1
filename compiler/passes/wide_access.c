/* Addresses, offsets and masks. Only the elements of active instances are touched. */
#include "passes/wide_access.h"

#include <stddef.h>

access access_of(vectorizer *v, const ir_node *node, uint32_t field_index, uint32_t rank) {
    access a = {.node = node, .kind = node->type.kind, .size = 1, .rank = rank};
    if (node->op != IR_LOOKUP) {
        const ir_element *element = v->known->kernel->params[node->detail.param].element;
        a.kind = element->fields[field_index].kind;
        a.field = element->fields[field_index].offset / ir_kind_size(a.kind);
        a.size = element->size / ir_kind_size(a.kind);
    }
    a.type = wide_type(v, ir_value_kind(a.kind));
    for (uint32_t axis = 0; axis < rank; axis++)
        a.subscripts[axis] = wide_of(v, node->operands[axis]);
    return a;
}

bool access_is_in_row(const access *a) {
    for (uint32_t axis = 1; axis < a->rank; axis++)
        if (!wide_is_uniform(a->subscripts[axis]))
            return false;
    return true;
}

bool access_walks_row(const vectorizer *v, const access *a) {
    const wide x = a->subscripts[0];
    return access_is_in_row(a) && x.base && x.stride > 0 &&
           x.stride * a->size * v->width <= INT32_MAX;
}

bool access_is_packed(const vectorizer *v, const access *a) {
    const int64_t stride = a->subscripts[0].stride;
    return access_walks_row(v, a) && stride * a->size <= WIDE_MOST_PACKED &&
           (stride == 1 || (v->lanes > 4 && stride * a->size <= a->type.lanes / 2));
}

ir_node *access_base(vectorizer *v, const access *a) {
    ir_node *subscripts[IR_AXES] = {0};
    for (uint32_t axis = 0; axis < a->rank; axis++)
        if (wide_is_uniform(a->subscripts[axis]) || access_walks_row(v, a))
            subscripts[axis] = a->subscripts[axis].base;
    if (a->node->op != IR_LOOKUP)
        return arrays_element(v->b, v->known, a->node->detail.param, a->kind, subscripts, a->rank);
    ir_node *table = arrays_table(v->b, a->node->detail.table);
    return subscripts[0] ? ir_binary(v->b, IR_OFFSET, table, subscripts[0]) : table;
}

wide access_offsets(vectorizer *v, const access *a) {
    ir_builder *b = v->b;
    if (access_walks_row(v, a))
        return (wide){.base = ir_int(b, IR_I32, 0), .stride = a->subscripts[0].stride * a->size};
    if (a->size == 1 && access_is_in_row(a) && !wide_is_uniform(a->subscripts[0]))
        return a->subscripts[0];
    const uint32_t param = a->node->detail.param;
    const ir_kind kind = v->known->near && v->known->near[param] ? IR_I32 : IR_I64;
    wide sum = wide_uniform(ir_int(b, kind, 0));
    for (uint32_t axis = 0; axis < a->rank; axis++) {
        if (wide_is_uniform(a->subscripts[axis]))
            continue;
        ir_node *stride = ir_convert(b, kind, arrays_stride(b, v->known, param, a->kind, axis));
        sum = wide_binary(v, IR_ADD, sum,
                          wide_binary(v, IR_MUL, wide_convert(v, kind, a->subscripts[axis]),
                                      wide_uniform(stride)));
    }
    return sum;
}

ir_node **wide_offsets(vectorizer *v, wide offsets, ir_type type) {
    const ir_kind kind = type.lanes < v->lanes ? IR_I64 : wide_kind(offsets);
    return wide_parts(v, wide_convert(v, kind, offsets), wide_type(v, kind).lanes);
}

uint32_t access_span(const access *a) {
    return (uint32_t)a->subscripts[0].stride * a->size;
}

ir_node *access_register_mask(vectorizer *v, const access *a, uint32_t part, uint32_t index) {
    ir_builder *b = v->b;
    const uint32_t span = access_span(a);
    const bool last = part + 1 == wide_count(v, a->type.lanes) && index + 1 == span;
    const ir_type flags = ir_with_kind(a->type, a->type.lanes < v->lanes ? IR_U64 : IR_U32);
    if (wide_all_active(v) && !(last && span > a->size))
        return NULL;
    ir_node *mask = wide_parts(v, v->mask, a->type.lanes)[part];
    if (span > 1 && !wide_all_active(v)) {
        ir_node *bits = ir_select(b, mask, ir_const(b, flags, 1), ir_const(b, flags, 0));
        mask = ir_with_int(b, IR_EQ, wide_repeat(b, bits, span, index), 1);
    }
    if (span == a->size)
        return mask;
    ir_node *place = ir_with_int(b, IR_ADD, ir_make(b, IR_LANES, flags, IR_NO_DETAIL, NULL, 0),
                                 (int64_t)index * a->type.lanes);
    return ir_binary(b, IR_AND, mask,
                     ir_with_int(b, IR_LT, ir_with_int(b, IR_REM, place, span), a->size));
}

ir_node *access_register_address(vectorizer *v, const access *a, uint32_t part, uint32_t index) {
    return arrays_offset(v->b, access_base(v, a),
                         (int64_t)(part * access_span(a) + index) * a->type.lanes);
}

uint32_t access_word_bytes(const vectorizer *v, const access *a) {
    const uint32_t bytes = a->size * ir_kind_size(a->kind);
    const bool suits = a->size > 1 && bytes <= 4 && !v->known->machine->big_endian;
    return suits && wide_all_active(v) && access_walks_row(v, a) && a->subscripts[0].stride == 1
               ? bytes
               : 0;
}

bool access_is_of_shorts(const vectorizer *v, const access *a) {
    return a->kind != a->type.kind && a->size == 1 && wide_all_active(v) &&
           wide_has_short_lanes(v) && access_walks_row(v, a) && a->subscripts[0].stride == 1;
}
