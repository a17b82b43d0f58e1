/* If-conversion, where running both sides costs less than testing the lanes and branching. */
#include "ir/rewrite.h"
#include "passes/passes.h"
#include "passes/weight.h"

enum { BUDGET = 14 };

/* What is left of the budget after both sides of an IF: below 0 if they cannot both run. */
static int32_t spend(const ir_node *branch, int32_t left) {
    if (branch->operands[0]->op == IR_SELDOM)
        return -1;
    for (uint32_t side = 0; side < 2; side++) {
        IR_EACH (node, branch->control->regions[side]) {
            if (left < 0 || !(ir_is_pure(node) || node->op == IR_IF))
                return -1;
            left = node->op == IR_IF ? spend(node, left - 1) : left - (int32_t)weight_of(node);
        }
    }
    return left;
}

static bool is_costly(const ir_node *node) {
    return node->op == IR_CALL || node->op == IR_DIV || node->op == IR_REM || node->op == IR_SQRT;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if (node->op != IR_IF || node->detail.kind == IR_FENCE)
        return false;
    const int32_t budget = *(const int32_t *)r->state;
    if (spend(node, budget) < 0 ||
        (spend(node, BUDGET) < 0 && (ir_contains(node->control->regions[0], is_costly) ||
                                     ir_contains(node->control->regions[1], is_costly))))
        return false;
    ir_node *condition = ir_mapped(r, node->operands[0]);
    ir_node **then = ir_rewrite_region(r, node->control->regions[0]);
    ir_node **otherwise = ir_rewrite_region(r, node->control->regions[1]);
    for (uint32_t i = 0; i < node->control->result_count; i++)
        ir_map(r, node->control->results[i], ir_select(r->b, condition, then[i], otherwise[i]));
    return true;
}

ir_function *pass_flatten_within(const ir_function *source, int32_t budget) {
    return ir_rewrite(source, visit, &budget);
}

ir_function *pass_flatten(const ir_function *source) {
    return pass_flatten_within(source, BUDGET);
}
