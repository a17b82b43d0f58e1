/* Arithmetic on wide values. Uniform ones stay scalar, and linear ones stay linear where they can.
 */
#include "passes/wide.h"

#include "ir/arith.h"

#include <stdlib.h>

enum { LARGEST_STRIDE = 1 << 12 };

wide wide_of(vectorizer *v, const ir_node *old) {
    return wide_varies(v, old) ? v->values[old->id] : wide_uniform(ir_mapped(v->r, old));
}

void wide_map(vectorizer *v, const ir_node *old, wide value) {
    v->values[old->id] = value;
    if (value.base)
        ir_map(v->r, old, value.base);
    for (uint32_t i = 0; !value.base && i < wide_count(v, value.parts[0]->type.lanes); i++)
        ir_suggest_name(value.parts[i], old->name);
}

ir_type wide_type(const vectorizer *v, ir_kind kind) {
    const uint32_t lanes =
        kind == IR_BOOL ? v->mask_lanes : v->lanes / (ir_kind_size(kind) == 8 ? 2 : 1);
    return (ir_type){(uint8_t)kind, (uint8_t)lanes, IR_VALUE};
}

ir_node **wide_new_parts(vectorizer *v, uint32_t lanes) {
    return ARENA_ARRAY(&v->memory, ir_node *, wide_count(v, lanes));
}

/* Converts between 32-bit and 64-bit lanes. */
static ir_node **resize(vectorizer *v, ir_node *const *from, ir_type type) {
    ir_node **parts = wide_new_parts(v, type.lanes);
    for (size_t i = 0; i < wide_count(v, type.lanes); i++) {
        if (type.lanes < from[0]->type.lanes) {
            parts[i] =
                ir_make(v->b, IR_WIDEN, type, (ir_detail){.index = i % 2}, IR_LIST(from[i / 2]));
            continue;
        }
        const bool spare = 2 * i + 1 == wide_count(v, from[0]->type.lanes);
        parts[i] = ir_make(
            v->b, IR_NARROW, type, IR_NO_DETAIL,
            IR_LIST(from[2 * i], spare ? ir_const(v->b, from[0]->type, 0) : from[2 * i + 1]));
    }
    return parts;
}

ir_node **wide_parts(vectorizer *v, wide value, uint32_t lanes) {
    ir_builder *b = v->b;
    const ir_type type = {(uint8_t)wide_kind(value), (uint8_t)lanes, IR_VALUE};
    if (!value.base)
        return value.parts[0]->type.lanes == lanes ? value.parts : resize(v, value.parts, type);
    ir_node **parts = wide_new_parts(v, lanes);
    parts[0] = ir_make(b, IR_SPLAT, type, IR_NO_DETAIL, IR_LIST(value.base));
    if (value.stride) {
        ir_node *numbers = ir_make(b, IR_LANES, type, IR_NO_DETAIL, NULL, 0);
        parts[0] = ir_binary(b, IR_ADD, parts[0], ir_with_int(b, IR_MUL, numbers, value.stride));
    }
    for (uint32_t i = 1; i < wide_count(v, lanes); i++)
        parts[i] =
            value.stride ? ir_with_int(b, IR_ADD, parts[0], value.stride * i * lanes) : parts[0];
    return parts;
}

/* The stride of an operation on linear integers, where the result is linear too. */
static bool find_stride(const ir_node *model, const wide *x, uint32_t count, int64_t *stride) {
    const ir_node *factor = count == 2 && ir_is_const(x[1].base) ? x[1].base : NULL;
    switch (model->op) {
    case IR_ADD:
    case IR_SUB:
        *stride = x[0].stride + (model->op == IR_ADD ? x[1].stride : -x[1].stride);
        return true;
    case IR_NEG:
    case IR_NOT:
        *stride = -x[0].stride;
        return true;
    case IR_MUL:
        return factor && !x[1].stride &&
               !__builtin_mul_overflow(x[0].stride, ir_const_int(factor), stride);
    case IR_SHL:
        return factor && !x[1].stride && factor->detail.bits < 32 &&
               !__builtin_mul_overflow(x[0].stride, INT64_C(1) << factor->detail.bits, stride);
    case IR_CONVERT:
    case IR_BITCAST:
        *stride = x[0].stride;
        return ir_is_integer(model->type.kind) &&
               ir_kind_size(model->type.kind) <= ir_kind_size(wide_kind(x[0]));
    default:
        return false;
    }
}

ir_node *wide_factor(vectorizer *v, ir_node *factor) {
    const ir_type type = factor->type;
    const bool has_instruction =
        ir_kind_size(type.kind) == 2 || (ir_kind_size(type.kind) == 4 && v->lanes > 4);
    return ir_is_const(factor) && ir_is_integer(type.kind) && has_instruction &&
                   __builtin_popcountll(factor->detail.bits) > 2
               ? ir_unary(v->b, IR_HOLD, factor)
               : factor;
}

static ir_node *emit_like(vectorizer *v, const ir_node *model, uint32_t lanes, ir_node **operands,
                          uint32_t count) {
    return ir_emit(v->b, &(ir_node){.op = model->op,
                                    .type = {model->type.kind, (uint8_t)lanes, IR_VALUE},
                                    .detail = model->detail,
                                    .no_wrap = model->no_wrap && lanes == 1,
                                    .operands = operands,
                                    .operand_count = count});
}

/* Numbers set the width of a part; among masks alone, the first that has one does. */
static uint32_t lanes_for(const vectorizer *v, const wide *operands, uint32_t count) {
    const ir_kind last = wide_kind(operands[count - 1]);
    for (uint32_t i = 0; last == IR_BOOL && i < count; i++)
        if (!operands[i].base)
            return operands[i].parts[0]->type.lanes;
    return wide_type(v, last).lanes;
}

static wide apply_to_parts(vectorizer *v, const ir_node *model, const wide *operands,
                           uint32_t count) {
    const uint32_t lanes = lanes_for(v, operands, count);
    const bool by_scalar =
        (model->op == IR_SHL || model->op == IR_SHR) && wide_is_uniform(operands[1]);
    ir_node **from[3] = {0};
    for (uint32_t i = 0; i < count; i++)
        from[i] = wide_parts(v, operands[i], lanes);
    if (model->op == IR_CONVERT && wide_type(v, model->type.kind).lanes != lanes)
        return (wide){.parts = resize(v, from[0], wide_type(v, model->type.kind))};
    ir_node **parts = wide_new_parts(v, lanes);
    for (uint32_t part = 0; part < wide_count(v, lanes); part++) {
        ir_node *values[3] = {0};
        for (uint32_t i = 0; i < count; i++)
            values[i] = by_scalar && i == 1   ? operands[1].base
                        : model->op == IR_MUL ? wide_factor(v, from[i][part])
                                              : from[i][part];
        parts[part] = emit_like(v, model, lanes, values, count);
    }
    return (wide){.parts = parts};
}

wide wide_apply(vectorizer *v, const ir_node *model, const wide *operands, uint32_t count) {
    ir_node *bases[3] = {0};
    bool linear = true;
    bool uniform = true;
    for (uint32_t i = 0; i < count; i++) {
        bases[i] = operands[i].base;
        linear &= bases[i] != NULL;
        uniform &= wide_is_uniform(operands[i]);
    }
    int64_t stride = 0;
    if (uniform || (linear && find_stride(model, operands, count, &stride) &&
                    stride >= -LARGEST_STRIDE && stride <= LARGEST_STRIDE))
        return (wide){.base = emit_like(v, model, 1, bases, count), .stride = stride};
    return apply_to_parts(v, model, operands, count);
}

static wide apply(vectorizer *v, ir_op op, ir_kind kind, const wide *operands, uint32_t count) {
    return wide_apply(v, &(ir_node){.op = (uint8_t)op, .type = ir_scalar(kind)}, operands, count);
}

wide wide_not(vectorizer *v, wide mask) {
    return apply(v, IR_NOT, IR_BOOL, &mask, 1);
}

wide wide_binary(vectorizer *v, ir_op op, wide x, wide y) {
    return apply(v, op, op >= IR_EQ && op <= IR_LE ? IR_BOOL : wide_kind(x), (wide[]){x, y}, 2);
}

wide wide_select(vectorizer *v, wide condition, wide x, wide y) {
    return apply(v, IR_SELECT, wide_kind(x), (wide[]){condition, x, y}, 3);
}

wide wide_convert(vectorizer *v, ir_kind kind, wide x) {
    return wide_kind(x) == kind ? x : apply(v, IR_CONVERT, kind, &x, 1);
}

wide wide_numbers(vectorizer *v) {
    return (wide){.base = ir_int(v->b, IR_I32, 0), .stride = 1};
}

ir_node *wide_any(vectorizer *v, wide mask) {
    if (mask.base)
        return mask.base;
    ir_node *all = mask.parts[0];
    for (uint32_t i = 1; i < wide_count(v, all->type.lanes); i++)
        all = ir_binary(v->b, IR_OR, all, mask.parts[i]);
    return ir_unary(v->b, IR_ANY, all);
}

ir_node *wide_extract(vectorizer *v, wide value, uint32_t first, ir_node *lane) {
    ir_builder *b = v->b;
    if (wide_is_uniform(value))
        return value.base;
    if (value.base) {
        ir_node *number = ir_convert(b, wide_kind(value), ir_with_int(b, IR_ADD, lane, first));
        return ir_binary(b, IR_ADD, value.base, ir_with_int(b, IR_MUL, number, value.stride));
    }
    const uint32_t lanes = value.parts[0]->type.lanes;
    return ir_make(
        b, IR_EXTRACT, ir_scalar(wide_kind(value)), IR_NO_DETAIL,
        IR_LIST(value.parts[first / lanes], ir_with_int(b, IR_ADD, lane, first % lanes)));
}

/* ---- Variables, which pass_promote turns back into SSA values ---- */

wide_variable wide_declare(vectorizer *v, ir_kind kind, bool varies, const char *name) {
    const ir_type type = varies ? wide_type(v, kind) : ir_scalar(kind);
    wide_variable variable = {.count = varies ? wide_count(v, type.lanes) : 1};
    variable.locals = ARENA_ARRAY(&v->memory, ir_node *, variable.count);
    for (uint32_t i = 0; i < variable.count; i++)
        variable.locals[i] = ir_local(v->b, type, 1, name);
    return variable;
}

wide wide_get(vectorizer *v, wide_variable variable) {
    ir_node **parts = ARENA_ARRAY(&v->memory, ir_node *, variable.count);
    for (uint32_t i = 0; i < variable.count; i++)
        parts[i] = ir_get(v->b, variable.locals[i]);
    return parts[0]->type.lanes == 1 ? wide_uniform(parts[0]) : (wide){.parts = parts};
}

void wide_set(vectorizer *v, wide_variable variable, wide value) {
    const uint32_t lanes = variable.locals[0]->type.lanes;
    ir_node **parts = lanes == 1 ? &value.base : wide_parts(v, value, lanes);
    for (uint32_t i = 0; i < variable.count; i++)
        ir_set(v->b, variable.locals[i], parts[i]);
}

void wide_set_active(vectorizer *v, wide_variable variable, wide value) {
    wide_set(v, variable, wide_select(v, v->mask, value, wide_get(v, variable)));
}
