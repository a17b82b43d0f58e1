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

/* On a GPU these are subroutines, which take far longer on just the operands that a branch keeps
 * from them. */
static bool is_subroutine(const ir_node *node) {
    return node->op == IR_SQRT || (node->op == IR_DIV && ir_is_real(node->type.kind));
}

static bool either_side_has(const ir_node *branch, bool (*test)(const ir_node *node)) {
    return ir_contains(branch->control->regions[0], test) ||
           ir_contains(branch->control->regions[1], test);
}

typedef struct policy {
    int32_t budget;
    bool keeps_subroutines;
} policy;

static bool visit(ir_rewriter *r, const ir_node *node) {
    const policy *rule = r->state;
    if (node->op != IR_IF || node->detail.kind == IR_FENCE || spend(node, rule->budget) < 0 ||
        (spend(node, BUDGET) < 0 && either_side_has(node, is_costly)) ||
        (rule->keeps_subroutines && either_side_has(node, is_subroutine)))
        return false;
    ir_node *condition = ir_mapped(r, node->operands[0]);
    ir_node **then = ir_rewrite_region(r, node->control->regions[0]);
    ir_node **otherwise = ir_rewrite_region(r, node->control->regions[1]);
    for (uint32_t i = 0; i < node->control->result_count; i++)
        ir_map(r, node->control->results[i], ir_select(r->b, condition, then[i], otherwise[i]));
    return true;
}

ir_function *pass_flatten(const ir_function *source) {
    return ir_rewrite(source, visit, &(policy){BUDGET, false});
}

ir_function *pass_flatten_within(const ir_function *source, int32_t budget) {
    return ir_rewrite(source, visit, &(policy){budget, true});
}

ir_function *pass_flatten_cheap(const ir_function *source) {
    return pass_flatten_within(source, BUDGET);
}
