/* Expressions, evaluated from left to right. */
#include "lower/lowering.h"

static ir_node *apply(lowering *l, const expression *e, ir_node *x, ir_node *y) {
    if (!y)
        return ir_unary(&l->b, e->op, x);
    if (l->check && (e->op == IR_DIV || e->op == IR_REM) && ir_is_integer(y->type.kind))
        lowering_check(l, IR_ASSERT, (ir_site){.kind = IR_SITE_DIVIDE_BY_ZERO}, e->where,
                       IR_LIST(ir_binary(&l->b, IR_NE, y, ir_const(&l->b, y->type, 0))));
    ir_node *result = ir_binary(&l->b, e->op, e->swapped ? y : x, e->swapped ? x : y);
    scalar_check_nan(l, e, result, IR_LIST(x, y));
    return result;
}

static ir_node **lower_operation(lowering *l, const expression *e) {
    ir_node **left = lower_value(l, e->operands[0]);
    ir_node **right = e->operand_count > 1 ? lower_value(l, e->operands[1]) : NULL;
    ir_node **result = value_new(l, e->type->lanes);
    for (uint32_t i = 0; i < e->type->lanes; i++)
        result[i] = apply(l, e, left[i], right ? right[i] : NULL);
    return result;
}

/* Whether it always divides reals by a variable, or takes a root. pass_flatten knows better on
 * which targets that is worth a branch. */
static bool is_slow(const expression *e) {
    if (e->kind == EXPRESSION_LOGICAL || e->kind == EXPRESSION_CONDITIONAL || e->constant)
        return false;
    bool slow = e->kind == EXPRESSION_BUILTIN
                    ? e->builtin->recipe == RECIPE_OPERATION && e->builtin->op == IR_SQRT
                    : e->kind == EXPRESSION_OPERATION && e->op == IR_DIV && type_is_real(e->type) &&
                          !e->operands[1]->constant;
    for (uint32_t i = 0; i < e->operand_count && !slow; i++)
        slow = is_slow(e->operands[i]);
    return slow;
}

/* Whether it should be evaluated even where it is not needed. Nobody could tell. */
static bool may_speculate(const lowering *l, const expression *e) {
    return e->cheap && (!l->check || e->operand_count == 0) && (l->in_library || !is_slow(e));
}

static ir_node **lower_logical(lowering *l, const expression *e) {
    if (may_speculate(l, e->operands[1]))
        return lower_operation(l, e);
    ir_node **left = lower_value(l, e->operands[0]);
    const reference result = reference_holding(l, e->type, NULL, left);
    ir_open_if(&l->b, e->op == IR_AND ? left[0] : ir_unary(&l->b, IR_NOT, left[0]));
    reference_store(l, &result, lower_value(l, e->operands[1]));
    ir_close(&l->b, NULL, 0);
    return reference_load(l, &result);
}

static ir_node **lower_conditional(lowering *l, const expression *e) {
    ir_node **condition = lower_value(l, e->operands[0]);
    const bool per_component = e->operands[0]->type->lanes > 1;
    if (per_component || (may_speculate(l, e->operands[1]) && may_speculate(l, e->operands[2]))) {
        ir_node **yes = lower_value(l, e->operands[1]);
        ir_node **no = lower_value(l, e->operands[2]);
        ir_node **result = value_new(l, e->type->scalar_count);
        for (uint32_t i = 0; i < e->type->scalar_count; i++)
            result[i] = ir_select(&l->b, condition[per_component ? i : 0], yes[i], no[i]);
        return result;
    }
    const reference result = reference_declare(l, l->b.region, e->type, NULL);
    ir_open_if(&l->b, condition[0]);
    reference_store(l, &result, lower_value(l, e->operands[1]));
    ir_else(&l->b, NULL, 0);
    reference_store(l, &result, lower_value(l, e->operands[2]));
    ir_close(&l->b, NULL, 0);
    return reference_load(l, &result);
}

static ir_node **lower_sequence(lowering *l, const expression *e) {
    lower_value(l, e->operands[0]);
    return lower_value(l, e->operands[1]);
}

static ir_node **lower_conversion(lowering *l, const expression *e) {
    const type *from = e->operands[0]->type;
    ir_node **value = lower_value(l, e->operands[0]);
    ir_node **result = value_new(l, e->type->lanes);
    for (uint32_t i = 0; i < e->type->lanes; i++)
        result[i] = i < from->lanes ? scalar_convert(l, value[i], from->scalar, e->type->scalar)
                                    : result[0];
    return result;
}

static ir_node **lower_build(lowering *l, const expression *e) {
    ir_node **result = value_zero(l, e->type);
    ir_node **next = result;
    for (uint32_t i = 0; i < e->operand_count; i++) {
        const uint32_t count = e->operands[i]->type->scalar_count;
        memcpy(next, lower_value(l, e->operands[i]), count * sizeof(ir_node *));
        next += count;
    }
    return result;
}

static ir_node **lower_stored(lowering *l, const expression *e) {
    const reference r = lower_reference(l, e);
    return reference_load(l, &r);
}

/* A part of a variable is read alone. A part of any other value is picked from it. */
static ir_node **lower_part(lowering *l, const expression *e) {
    if (expression_root(e)->kind == EXPRESSION_VARIABLE)
        return lower_stored(l, e);
    ir_node **whole = lower_value(l, e->operands[0]);
    if (e->kind == EXPRESSION_MEMBER)
        return whole + e->member->first_scalar;
    ir_node **result = value_new(l, e->type->lanes);
    for (uint32_t i = 0; i < e->type->lanes; i++)
        result[i] = whole[e->components[i]];
    return result;
}

static ir_node **lower_assignment(lowering *l, const expression *e) {
    const reference target = lower_reference(l, e->operands[0]);
    ir_node **old = e->updates ? reference_load(l, &target) : NULL;
    /* The old value is the leftmost operand, so it is taken before any inner assignment starts. */
    l->old_value = old;
    ir_node **value = lower_value(l, e->operands[1]);
    reference_store(l, &target, value);
    const binding *bound = &l->frame->bindings[expression_root(e->operands[0])->variable->number];
    if (bound->term.type) {
        reference copy = target;
        copy.locals = bound->term.locals + (target.locals - bound->storage.locals);
        reference_store(l, &copy, value);
    }
    return e->postfix ? old : value;
}

static ir_node **lower_old_value(lowering *l, const expression *e) {
    (void)e;
    return l->old_value;
}

static ir_node **lower_literal(lowering *l, const expression *e) {
    return value_of_scalar(l,
                           ir_const(&l->b, ir_scalar(scalar_value_kind(e->type->scalar)), e->bits));
}

static ir_node **lower_print(lowering *l, const expression *e) {
    ir_node **values = value_new(l, e->operand_count);
    for (uint32_t i = 0; i < e->operand_count; i++)
        values[i] = lower_value(l, e->operands[i])[0];
    if (*e->format)
        ir_make(&l->b, IR_PRINT, ir_scalar(IR_VOID), (ir_detail){.format = e->format}, values,
                e->operand_count);
    return values;
}

ir_node **lower_value(lowering *l, const expression *e) {
    static ir_node **(*const ways[])(lowering *, const expression *) = {
        [EXPRESSION_LITERAL] = lower_literal,
        [EXPRESSION_VARIABLE] = lower_stored,
        [EXPRESSION_OPERATION] = lower_operation,
        [EXPRESSION_LOGICAL] = lower_logical,
        [EXPRESSION_CONDITIONAL] = lower_conditional,
        [EXPRESSION_SEQUENCE] = lower_sequence,
        [EXPRESSION_CONVERT] = lower_conversion,
        [EXPRESSION_BUILD] = lower_build,
        [EXPRESSION_SWIZZLE] = lower_part,
        [EXPRESSION_MEMBER] = lower_part,
        [EXPRESSION_SUBSCRIPT] = lower_stored,
        [EXPRESSION_GATHER] = lower_gather,
        [EXPRESSION_ASSIGN] = lower_assignment,
        [EXPRESSION_OLD_VALUE] = lower_old_value,
        [EXPRESSION_PUT] = lower_put,
        [EXPRESSION_IDENTITY] = lower_identity,
        [EXPRESSION_CALL] = lower_call,
        [EXPRESSION_BUILTIN] = lower_builtin,
        [EXPRESSION_STEP] = lower_step,
        [EXPRESSION_PRINT] = lower_print,
    };
    if (!lowering_enter(l, e->where.caret))
        return value_zero(l, e->type);
    ir_node **value = ways[e->kind](l, e);
    lowering_leave(l);
    return value;
}
