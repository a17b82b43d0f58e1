/* Single numbers: conversions, their form in memory, and the check for NaN. */
#include "lower/lowering.h"

static ir_node *saturate(ir_builder *b, ir_node *x, scalar_kind to) {
    const int64_t count = INT64_C(1) << 8 * type_numeric(to, 1)->size;
    const int64_t least = to == SCALAR_UCHAR || to == SCALAR_USHORT ? 0 : -count / 2;
    ir_node *raised = ir_binary(b, IR_MAX, x, ir_int(b, IR_I32, least));
    return ir_binary(b, IR_MIN, raised, ir_int(b, IR_I32, least + count - 1));
}

ir_node *scalar_convert(lowering *l, ir_node *x, scalar_kind from, scalar_kind to) {
    ir_builder *b = &l->b;
    const ir_kind kind = scalar_value_kind(to);
    if (from == to)
        return x;
    if (from == SCALAR_BOOL) {
        ir_node *one = ir_int(b, kind, 1);
        return ir_select(b, x, one, ir_int(b, kind, 0));
    }
    if (to == SCALAR_BOOL)
        return ir_binary(b, IR_NE, x, ir_const(b, x->type, 0));
    ir_node *converted = ir_convert(b, kind, x);
    if (to >= SCALAR_INT)
        return converted;
    /* A narrow integer is an i32 that always lies within the range of its type. */
    return scalar_is_real(from) ? saturate(b, converted, to)
                                : ir_cut_field(b, scalar_memory_kind(to), converted, 0);
}

ir_node *scalar_from_memory(lowering *l, ir_node *x, scalar_kind scalar) {
    return scalar == SCALAR_BOOL ? scalar_convert(l, x, SCALAR_INT, SCALAR_BOOL) : x;
}

ir_node *scalar_to_memory(lowering *l, ir_node *x) {
    return x->type.kind == IR_BOOL ? scalar_convert(l, x, SCALAR_BOOL, SCALAR_INT) : x;
}

ir_node **scalar_read_fields(lowering *l, const type *t, ir_node model) {
    ir_node **value = value_new(l, t->scalar_count);
    for (uint32_t i = 0; i < t->scalar_count; i++) {
        const scalar_kind scalar = type_scalar_at(t, i);
        model.type = ir_scalar(ir_value_kind(scalar_memory_kind(scalar)));
        model.detail.index = i;
        value[i] = scalar_from_memory(l, ir_emit(&l->b, &model), scalar);
    }
    return value;
}

void scalar_check_nan(lowering *l, const expression *e, ir_node *result, ir_node *const *operands,
                      uint32_t count) {
    if (!l->check || !ir_is_real(result->type.kind))
        return;
    ir_node *sound = ir_binary(&l->b, IR_EQ, result, result);
    for (uint32_t i = 0; i < count; i++)
        if (ir_is_real(operands[i]->type.kind))
            sound =
                ir_binary(&l->b, IR_OR, sound, ir_binary(&l->b, IR_NE, operands[i], operands[i]));
    lowering_check(l, IR_ASSERT, (ir_site){.kind = IR_SITE_NAN}, e->where, IR_LIST(sound));
}
