/* Recognises an update such as `r += e` or `r = max(e, r)`, for folds and scatter arrays alike. */
#include "types/checker.h"

static const expression *without_conversions(const expression *e) {
    while (e->kind == EXPRESSION_CONVERT && e->implicit)
        e = e->operands[0];
    return e;
}

static bool has_effects(const expression *e) {
    for (uint32_t i = 0; e->kind == EXPRESSION_CALL && i < e->operand_count; i++) {
        const ir_role role = e->callee->parameters[i]->role;
        if (role != IR_ROLE_VALUE && role != IR_ROLE_IN && role != IR_ROLE_GATHER)
            return true;
    }
    return e->kind == EXPRESSION_ASSIGN || e->kind == EXPRESSION_PUT || e->kind == EXPRESSION_PRINT;
}

/* Whether two expressions are written alike, and so have one value. */
static bool same_value(const expression *a, const expression *b) {
    if (a->kind != b->kind || a->type != b->type || a->op != b->op || a->swapped != b->swapped ||
        a->bits != b->bits || a->operand_count != b->operand_count || has_effects(a))
        return false;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!same_value(a->operands[i], b->operands[i]))
            return false;
    return true;
}

ir_op update_operator(const expression *value) {
    const expression *e = without_conversions(value);
    ir_op op = UPDATE_NONE;
    if (e->kind == EXPRESSION_OPERATION || (e->kind == EXPRESSION_LOGICAL && e->cheap))
        op = e->op == IR_SUB ? IR_ADD : e->op;
    else if (e->kind == EXPRESSION_BUILTIN && e->builtin->recipe == RECIPE_OPERATION)
        op = e->builtin->op;
    const bool updates = op == IR_ADD || op == IR_MUL || op == IR_AND || op == IR_OR ||
                         op == IR_XOR || op == IR_MIN || op == IR_MAX;
    return updates ? op : UPDATE_NONE;
}

expression *update_find_target(const expression *value, const expression *target, ir_op op) {
    const expression *e = without_conversions(value);
    if (e->kind == EXPRESSION_OLD_VALUE || same_value(e, target))
        return (expression *)e;
    if (update_operator(e) != op)
        return NULL;
    const bool subtracts = e->kind == EXPRESSION_OPERATION && e->op == IR_SUB;
    expression *found = update_find_target(e->operands[0], target, op);
    return found || subtracts ? found : update_find_target(e->operands[1], target, op);
}
