/* The recipes of the built-in functions, which types/builtin.c lists. */
#include "lower/lowering.h"

enum { MOST_ARGUMENTS = 3 };

static ir_node *number(ir_builder *b, const ir_node *like, int64_t value) {
    return ir_int(b, like->type.kind, value);
}

static ir_node *clamp(ir_builder *b, ir_node *x, ir_node *low, ir_node *high) {
    return ir_binary(b, IR_MIN, ir_binary(b, IR_MAX, x, low), high);
}

static ir_node *sign(ir_builder *b, ir_node *x) {
    ir_node *zero = number(b, x, 0);
    ir_node *other = ir_select(b, ir_binary(b, IR_LT, x, zero), number(b, x, -1), zero);
    return ir_select(b, ir_binary(b, IR_LT, zero, x), number(b, x, 1), other);
}

static ir_node *operation(lowering *l, const expression *e, ir_node *const *x) {
    const ir_op op = e->builtin->op;
    const ir_kind kind = scalar_value_kind(e->type->scalar);
    if (op == IR_BITCAST)
        return ir_bitcast(&l->b, kind, x[0]);
    return ir_make(&l->b, op, ir_scalar(kind), IR_NO_DETAIL, x, e->operand_count);
}

static ir_node *component(lowering *l, const expression *e, ir_node *const *x) {
    ir_builder *b = &l->b;
    switch (e->builtin->recipe) {
    case RECIPE_OPERATION:
        return operation(l, e, x);
    case RECIPE_CLAMP:
        return clamp(b, x[0], x[1], x[2]);
    case RECIPE_SATURATE:
        return clamp(b, x[0], number(b, x[0], 0), number(b, x[0], 1));
    case RECIPE_SIGN:
        return sign(b, x[0]);
    case RECIPE_FRAC:
        return ir_binary(b, IR_SUB, x[0], ir_unary(b, IR_FLOOR, x[0]));
    case RECIPE_LERP:
        return ir_binary(b, IR_ADD, x[0],
                         ir_binary(b, IR_MUL, x[2], ir_binary(b, IR_SUB, x[1], x[0])));
    case RECIPE_STEP:
        return scalar_convert(l, ir_binary(b, IR_LE, x[0], x[1]), SCALAR_BOOL, e->type->scalar);
    default:
        return lower_library_call(l, e, e->builtin->name, x, e->operand_count);
    }
}

static ir_node **per_component(lowering *l, const expression *e, ir_node **const *arguments) {
    ir_node **result = value_new(l, e->type->lanes);
    for (uint32_t lane = 0; lane < e->type->lanes; lane++) {
        ir_node *x[MOST_ARGUMENTS] = {arguments[0][lane]};
        for (uint32_t i = 1; i < e->operand_count; i++)
            x[i] = arguments[i][lane];
        result[lane] = component(l, e, x);
        /* A bit cast is how a NaN is made on purpose. */
        if (e->builtin->takes != TAKES_BITS)
            scalar_check_nan(l, e, result[lane], x, e->operand_count);
    }
    return result;
}

/* ---- Functions of whole vectors ---- */

static ir_node **pairwise(lowering *l, ir_op op, ir_node *const *x, ir_node *const *y,
                          uint32_t lanes) {
    ir_node **result = value_new(l, lanes);
    for (uint32_t i = 0; i < lanes; i++)
        result[i] = ir_binary(&l->b, op, x[i], y[i]);
    return result;
}

static ir_node *combine(lowering *l, ir_op op, ir_node *const *x, uint32_t lanes) {
    ir_node *result = x[0];
    for (uint32_t i = 1; i < lanes; i++)
        result = ir_binary(&l->b, op, result, x[i]);
    return result;
}

static ir_node *dot(lowering *l, ir_node *const *x, ir_node *const *y, uint32_t lanes) {
    return combine(l, IR_ADD, pairwise(l, IR_MUL, x, y, lanes), lanes);
}

static ir_node *length(lowering *l, ir_node *const *x, uint32_t lanes) {
    return lanes == 1 ? ir_unary(&l->b, IR_ABS, x[0])
                      : ir_unary(&l->b, IR_SQRT, dot(l, x, x, lanes));
}

static ir_node **cross(lowering *l, ir_node *const *x, ir_node *const *y) {
    ir_node **first =
        pairwise(l, IR_MUL, (ir_node *[]){x[1], x[2], x[0]}, (ir_node *[]){y[2], y[0], y[1]}, 3);
    ir_node **second =
        pairwise(l, IR_MUL, (ir_node *[]){x[2], x[0], x[1]}, (ir_node *[]){y[1], y[2], y[0]}, 3);
    return pairwise(l, IR_SUB, first, second, 3);
}

static ir_node **of_vectors(lowering *l, const builtin *row, ir_node *const *x, ir_node *const *y,
                            uint32_t lanes) {
    switch (row->recipe) {
    case RECIPE_DOT:
        return value_of_scalar(l, dot(l, x, y, lanes));
    case RECIPE_LENGTH:
        return value_of_scalar(l, length(l, x, lanes));
    case RECIPE_DISTANCE:
        return value_of_scalar(l, length(l, pairwise(l, IR_SUB, x, y, lanes), lanes));
    case RECIPE_COMBINE:
        return value_of_scalar(l, combine(l, row->op, x, lanes));
    case RECIPE_CROSS:
        return cross(l, x, y);
    default: {
        ir_node *size = length(l, x, lanes);
        return pairwise(l, IR_DIV, x, (ir_node *[]){size, size, size, size}, lanes);
    }
    }
}

static ir_node **across_components(lowering *l, const expression *e, ir_node **const *arguments) {
    const uint32_t lanes = e->operands[0]->type->lanes;
    ir_node **result =
        of_vectors(l, e->builtin, arguments[0], arguments[e->operand_count - 1], lanes);
    ir_node *all[MOST_ARGUMENTS * MOST_LANES];
    for (uint32_t i = 0; i < e->operand_count; i++)
        memcpy(all + i * lanes, arguments[i], lanes * sizeof(ir_node *));
    for (uint32_t i = 0; i < e->type->lanes; i++)
        scalar_check_nan(l, e, result[i], all, e->operand_count * lanes);
    return result;
}

static ir_node **push(lowering *l, const expression *stream) {
    const uint32_t count = stream->type->scalar_count;
    ir_node **value = lower_value(l, stream);
    for (uint32_t i = 0; i < count; i++)
        value[i] = scalar_to_memory(l, value[i]);
    const int param = l->frame->bindings[stream->variable->number].param;
    ir_make(&l->b, IR_PUSH, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)param},
            ir_join(&l->b, IR_LIST(ir_int(&l->b, IR_I32, 1)), value, count), 1 + count);
    return value;
}

ir_node **lower_builtin(lowering *l, const expression *e) {
    const builtin *row = e->builtin;
    if (row->recipe == RECIPE_FEATURE)
        return value_of_scalar(l, ir_make(&l->b, IR_FEATURE, ir_scalar(IR_BOOL),
                                          (ir_detail){.index = row->op}, NULL, 0));
    if (row->recipe == RECIPE_ASSERT) {
        ir_node **condition = lower_value(l, e->operands[0]);
        token_range where = e->operands[0]->where;
        where.caret = e->where.caret;
        lowering_check(l, IR_ASSERT, (ir_site){.kind = IR_SITE_ASSERT}, where, condition, 1);
        return condition;
    }
    if (row->recipe == RECIPE_PUSH)
        return push(l, e->operands[0]);
    if (row->takes == TAKES_SPECIAL)
        return lower_position(l, e);
    ir_node **arguments[MOST_ARGUMENTS] = {lower_value(l, e->operands[0])};
    for (uint32_t i = 1; i < e->operand_count; i++)
        arguments[i] = lower_value(l, e->operands[i]);
    return builtin_is_per_component(row) ? per_component(l, e, arguments)
                                         : across_components(l, e, arguments);
}
