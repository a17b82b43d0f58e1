/* The operations that exist for the range analysis, in terms of those that targets have. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/fail.h"
#include "passes/passes.h"

#include <stddef.h>

static ir_node *clamped(ir_builder *b, ir_node *index, ir_node *count) {
    ir_node *last = ir_with_int(b, IR_SUB, ir_convert(b, index->type.kind, count), 1);
    ir_node *capped = ir_binary(b, IR_MIN, index, last);
    return ir_convert(b, IR_I32,
                      ir_is_signed(index->type.kind) ? ir_with_int(b, IR_MAX, capped, 0) : capped);
}

/* Counting down from -1 mirrors an index, and keeps the arithmetic unsigned. */
static ir_node *repeated(ir_builder *b, ir_boundary mode, ir_node *index, ir_node *count) {
    ir_node *negative =
        ir_is_signed(index->type.kind) ? ir_with_int(b, IR_LT, index, 0) : ir_bool(b, false);
    ir_node *distance = fail_unsigned(b, ir_select(b, negative, ir_unary(b, IR_NOT, index), index));
    ir_node *length = ir_convert(b, distance->type.kind, count);
    ir_node *period = mode == IR_WRAP ? length : ir_binary(b, IR_ADD, length, length);
    ir_node *phase = ir_binary(b, IR_REM, distance, period);
    ir_node *back = ir_binary(b, IR_SUB, ir_with_int(b, IR_SUB, period, 1), phase);
    return ir_convert(b, IR_I32,
                      mode == IR_WRAP ? ir_select(b, negative, back, phase)
                                      : ir_binary(b, IR_MIN, phase, back));
}

static ir_node *boundary(ir_builder *b, ir_boundary mode, ir_node *index, ir_node *extent) {
    ir_node *count = ir_with_int(b, IR_MAX, extent, 1);
    if (mode == IR_CLAMP)
        return clamped(b, index, count);
    ir_node *inside = ir_convert(b, IR_I32, index);
    ir_open_if(b, fail_outside(b, index, extent));
    ir_else(b, IR_LIST(repeated(b, mode, index, count)));
    return ir_close_if(b, IR_LIST(inside))[0];
}

static ir_node *expansion(ir_builder *b, const ir_node *node, ir_node **x) {
    switch (node->op) {
    case IR_SUBSCRIPT:
        fail_if(b, node, fail_outside(b, x[0], x[1]), x[0], x[1]);
        return ir_binary(b, IR_PROVEN, ir_convert(b, IR_I32, x[0]), x[1]);
    case IR_ASSERT:
        fail_if(b, node, ir_unary(b, IR_NOT, x[0]), NULL, NULL);
        return x[0];
    case IR_INSIDE:
        return ir_unary(b, IR_NOT, fail_outside(b, x[0], x[1]));
    case IR_BOUNDARY:
        return boundary(b, node->detail.kind, x[0], x[1]);
    case IR_INDEXOF:
        return ir_convert(b, IR_F32, x[0]);
    case IR_FLOAT_INDEX: {
        ir_node *quarter = ir_const(b, x[0]->type, ir_bits_of_real(x[0]->type.kind, 0.25));
        return ir_convert(b, IR_I32, ir_unary(b, IR_FLOOR, ir_binary(b, IR_ADD, x[0], quarter)));
    }
    default:
        return x[0];
    }
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const bool expands = node->op == IR_SUBSCRIPT || node->op == IR_ASSERT ||
                         (node->op >= IR_INDEXOF && node->op <= IR_BOUNDARY);
    return expands &&
           ir_map(r, node,
                  expansion(r->b, node, ir_mapped_list(r, node->operands, node->operand_count)));
}

static bool visit_repeats(ir_rewriter *r, const ir_node *node) {
    if (node->op != IR_BOUNDARY || node->detail.kind == IR_CLAMP ||
        ir_kind_size(node->operands[0]->type.kind) != 4)
        return false;
    ir_node *count = ir_with_int(r->b, IR_MAX, ir_mapped(r, node->operands[1]), 1);
    return ir_map(r, node,
                  repeated(r->b, node->detail.kind, ir_mapped(r, node->operands[0]), count));
}

ir_function *pass_expand_repeats(const ir_function *source) {
    return ir_rewrite(source, visit_repeats, NULL);
}

ir_function *pass_expand(const ir_function *source) {
    return ir_rewrite(source, visit, NULL);
}
