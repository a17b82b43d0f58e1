/* Arithmetic in 16-bit lanes, of which a register has twice as many.
 *
 * Beside its 32-bit parts, a value that comes from narrow memory gets its low 16 bits as `shorts`,
 * as far as those follow from its operands'. Where they are the whole value, the parts are widened
 * from them. Whichever form nothing uses is dropped as dead code. A bool's shorts are 0 or -1. */
#include "ir/arith.h"
#include "passes/wide.h"

#include <stddef.h>

static ir_type shorts_type(const vectorizer *v, ir_kind kind) {
    return (ir_type){(uint8_t)kind, (uint8_t)(2 * v->lanes), IR_VALUE};
}

bool wide_has_short_lanes(const vectorizer *v) {
    return v->width % (2 * v->lanes) == 0;
}

/* The 16-bit kind that holds all of the values, or IR_VOID. */
static ir_kind kind_holding(const vectorizer *v, ir_node *const *old, uint32_t count) {
    bool as_signed = true;
    bool as_unsigned = true;
    for (uint32_t i = 0; i < count; i++) {
        as_signed &= bounds_within(bounds_of(v->bounds, old[i]), INT16_MIN, INT16_MAX);
        as_unsigned &= bounds_within(bounds_of(v->bounds, old[i]), 0, UINT16_MAX);
    }
    return as_signed ? IR_H16 : as_unsigned ? IR_UH16 : IR_VOID;
}

ir_node **wide_shorts(vectorizer *v, wide value) {
    ir_builder *b = v->b;
    const ir_type type = shorts_type(v, IR_H16);
    if (value.shorts)
        return value.shorts;
    ir_node **shorts = wide_new_parts(v, type.lanes);
    ir_node **parts =
        wide_is_uniform(value) ? NULL : wide_parts(v, wide_convert(v, IR_I32, value), v->lanes);
    for (size_t i = 0; i < wide_count(v, type.lanes); i++) {
        if (parts) {
            shorts[i] =
                ir_make(b, IR_NARROW, type, IR_NO_DETAIL, IR_LIST(parts[2 * i], parts[2 * i + 1]));
            continue;
        }
        ir_node *number =
            wide_kind(value) == IR_BOOL
                ? ir_select(b, value.base, ir_int(b, IR_I32, -1), ir_int(b, IR_I32, 0))
                : value.base;
        shorts[i] =
            ir_make(b, IR_SPLAT, type, IR_NO_DETAIL, IR_LIST(ir_convert(b, IR_H16, number)));
    }
    return shorts;
}

/* The kind in which a node's operation gives its low 16 bits, or IR_VOID. */
static ir_kind working_kind(const vectorizer *v, const ir_node *node) {
    const ir_node *last = node->operands[node->operand_count - 1];
    switch (node->op) {
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_NOT:
    case IR_NEG:
    case IR_SELECT:
    case IR_CONVERT:
        return IR_H16;
    case IR_SHL:
        return ir_is_const(last) && last->detail.bits < 16 ? IR_H16 : IR_VOID;
    case IR_SHR:
        return ir_is_const(last) && last->detail.bits < 16 ? kind_holding(v, node->operands, 1)
                                                           : IR_VOID;
    case IR_DIV:
        return ir_is_const(last) && ir_const_int(last) > 0 ? kind_holding(v, node->operands, 2)
                                                           : IR_VOID;
    default:
        return node->op == IR_MIN || node->op == IR_MAX || node->op == IR_ABS ||
                       (node->op >= IR_EQ && node->op <= IR_LE)
                   ? kind_holding(v, node->operands, node->operand_count)
                   : IR_VOID;
    }
}

static ir_node *operate(vectorizer *v, const ir_node *node, ir_kind kind, ir_node **x) {
    ir_builder *b = v->b;
    if (node->op == IR_CONVERT)
        return x[0];
    if (node->op == IR_SELECT)
        return ir_binary(b, IR_OR, ir_binary(b, IR_AND, x[0], x[1]),
                         ir_binary(b, IR_AND, ir_unary(b, IR_NOT, x[0]), x[2]));
    for (uint32_t i = 0; i < node->operand_count; i++)
        x[i] = ir_bitcast(b, kind, x[i]);
    if (node->op == IR_MUL)
        x[1] = wide_factor(v, x[1]);
    if (node->op == IR_SHL || node->op == IR_SHR)
        x[1] = ir_int(b, kind, ir_const_int(node->operands[1]));
    if (node->op >= IR_EQ && node->op <= IR_LE)
        return ir_make(b, IR_COMPARE, shorts_type(v, IR_H16), (ir_detail){.kind = node->op}, x, 2);
    return ir_bitcast(
        b, IR_H16,
        ir_make(b, node->op, shorts_type(v, kind), IR_NO_DETAIL, x, node->operand_count));
}

static bool has_short_form(ir_kind kind) {
    return kind == IR_BOOL || kind == IR_I32 || kind == IR_U32;
}

static void widen(vectorizer *v, const ir_node *node, wide *result) {
    const ir_kind kind =
        node->type.kind == IR_BOOL ? IR_VOID : kind_holding(v, (ir_node *const *)&node, 1);
    if (kind == IR_VOID)
        return;
    result->parts = wide_new_parts(v, v->lanes);
    for (uint32_t i = 0; i < wide_count(v, v->lanes); i++)
        result->parts[i] =
            ir_bitcast(v->b, node->type.kind,
                       ir_make(v->b, IR_WIDEN, wide_type(v, IR_I32), (ir_detail){.index = i % 2},
                               IR_LIST(ir_bitcast(v->b, kind, result->shorts[i / 2]))));
}

wide wide_with_shorts(vectorizer *v, const ir_node *node, const wide *operands, wide result) {
    bool possible = !result.base && has_short_form(node->type.kind);
    for (uint32_t i = 0; i < node->operand_count; i++)
        possible &= (operands[i].shorts || wide_is_uniform(operands[i])) &&
                    has_short_form(wide_kind(operands[i]));
    const ir_kind kind = possible ? working_kind(v, node) : IR_VOID;
    if (kind == IR_VOID)
        return result;
    result.shorts = wide_new_parts(v, 2 * v->lanes);
    for (uint32_t part = 0; part < wide_count(v, 2 * v->lanes); part++) {
        ir_node *x[3] = {0};
        for (uint32_t i = 0; i < node->operand_count; i++)
            x[i] = wide_shorts(v, operands[i])[part];
        result.shorts[part] = operate(v, node, kind, x);
    }
    widen(v, node, &result);
    return result;
}
