/* Runs the part of a loop that constants decide. */
#include "passes/trips.h"

#include "ir/arith.h"

enum { MOST_CARRIED = 16, DEEPEST = 6 };

typedef struct value {
    bool known;
    uint64_t bits;
} value;

typedef struct trial {
    const ir_region *body;
    value carried[MOST_CARRIED];
} trial;

static value evaluate(const trial *t, const ir_node *node, uint32_t depth) {
    if (node->region != t->body || ir_is_const(node))
        return (value){ir_is_const(node), node->detail.bits};
    if (node->op == IR_ARGUMENT)
        return t->carried[node->detail.index];
    if (ir_class_of(node) != IR_CLASS_ARITHMETIC || ir_is_real(node->type.kind) || depth == DEEPEST)
        return (value){0};
    uint64_t operands[3] = {0};
    for (uint32_t i = 0; i < node->operand_count; i++) {
        const value operand = evaluate(t, node->operands[i], depth + 1);
        if (!operand.known)
            return operand;
        operands[i] = operand.bits;
    }
    return (value){true, ir_evaluate(node, operands)};
}

uint64_t trips_by_trial(const ir_node *loop, uint64_t most) {
    if (loop->operand_count > MOST_CARRIED || ir_exit_count(loop) != 1)
        return UINT64_MAX;
    trial now = {.body = ir_body(loop)};
    const ir_node *exit = now.body->first;
    while (exit->op != IR_EXIT)
        exit = exit->next;
    ir_node *const *sources = loop->operands;
    for (uint64_t trips = 0; trips <= most; trips++, sources = now.body->yields) {
        const trial before = now;
        for (uint32_t i = 0; i < loop->operand_count; i++)
            now.carried[i] = evaluate(&before, sources[i], 0);
        const value leaves = evaluate(&now, exit->operands[0], 0);
        if (!leaves.known || leaves.bits)
            return leaves.known ? trips : UINT64_MAX;
    }
    return UINT64_MAX;
}
