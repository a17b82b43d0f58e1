/* Follows a carried value through its loop: every node that it reaches must only pass it on. */
#include "passes/accumulate.h"

#include "ir/module.h"

#include <stddef.h>

typedef struct chain {
    bool *holds; /* by id: the value is the sum so far */
    ir_op op;
} chain;

static uint32_t count_held(const chain *c, ir_node *const *values, uint32_t count) {
    uint32_t held = 0;
    for (uint32_t i = 0; i < count; i++)
        held += c->holds[values[i]->id];
    return held;
}

/* The operator by which a node adds to its one operand that holds the sum. */
static ir_op operator_of(const chain *c, const ir_node *node) {
    switch (node->op) {
    case IR_SUB:
        return c->holds[node->operands[0]->id] ? IR_ADD : IR_OP_COUNT;
    case IR_FMA:
        return c->holds[node->operands[2]->id] ? IR_ADD : IR_OP_COUNT;
    case IR_ADD:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_MIN:
    case IR_MAX:
        return node->op;
    default:
        return IR_OP_COUNT;
    }
}

static bool follow_region(chain *c, const ir_region *region);

static bool follow_control(chain *c, const ir_node *node) {
    const ir_control *control = node->control;
    for (uint32_t i = 0; i < control->region_count; i++)
        if (!follow_region(c, control->regions[i]))
            return false;
    for (uint32_t i = 0; i < control->result_count; i++) {
        const bool held = c->holds[control->regions[0]->yields[i]->id];
        if (held != (node->op == IR_IF && c->holds[control->regions[1]->yields[i]->id]))
            return false;
        c->holds[control->results[i]->id] = held;
    }
    return true;
}

static bool follow_node(chain *c, const ir_node *node) {
    const uint32_t held = count_held(c, node->operands, node->operand_count);
    if (held == 0)
        return ir_class_of(node) != IR_CLASS_CONTROL || follow_control(c, node);
    c->holds[node->id] = true;
    if (node->op == IR_SELECT)
        return held == 2 && !c->holds[node->operands[0]->id];
    const ir_op op = operator_of(c, node);
    const bool same = c->op == IR_OP_COUNT || c->op == op;
    c->op = op;
    return held == 1 && op != IR_OP_COUNT && same;
}

static bool follow_region(chain *c, const ir_region *region) {
    IR_EACH (node, region)
        if (!follow_node(c, node))
            return false;
    return true;
}

static void clear(const ir_node *node, void *holds) {
    ((bool *)holds)[node->id] = false;
    for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
        ((bool *)holds)[node->control->results[i]->id] = false;
}

ir_op accumulate_operator(const ir_node *loop, uint32_t slot, bool *scratch) {
    const ir_region *body = ir_body(loop);
    const ir_node *argument = body->arguments[1 + slot];
    chain c = {scratch, IR_OP_COUNT};
    scratch[argument->id] = true;
    const bool pure = argument->type.kind != IR_BOOL && follow_region(&c, body) &&
                      scratch[body->yields[slot]->id] &&
                      count_held(&c, body->yields, body->yield_count) == 1;
    scratch[argument->id] = false;
    ir_walk(body, clear, scratch);
    return pure ? c.op : IR_OP_COUNT;
}

static bool is_identity(const ir_node *node, ir_op op) {
    return ir_is_const(node) && node->detail.bits == ir_fold_start(op, node->type.kind);
}

ir_node *accumulate(ir_builder *b, ir_op op, ir_node *sum, ir_node *term) {
    ir_node *const *x = term->operands;
    if (term->op == IR_SELECT && is_identity(x[2], op))
        return ir_select(b, x[0], accumulate(b, op, sum, x[1]), sum);
    /* This way round, the test for NaN is not part of the chain from one sum to the next. */
    if ((op == IR_MIN || op == IR_MAX) && ir_is_real(sum->type.kind) && sum->type.lanes > 1)
        return ir_select(b, ir_binary(b, IR_EQ, term, term),
                         ir_binary(b, op == IR_MIN ? IR_LESSER : IR_GREATER, sum, term), sum);
    if (term->op == IR_FMA && op == IR_ADD && is_identity(x[2], op))
        return ir_make(b, IR_FMA, term->type, IR_NO_DETAIL, IR_LIST(x[0], x[1], sum));
    return ir_binary(b, op, sum, term->op == op && is_identity(x[1], op) ? x[0] : term);
}

void accumulate_update(ir_builder *b, ir_op op, ir_node *variable, ir_node *term) {
    ir_make(b, IR_UPDATE, ir_scalar(IR_VOID), (ir_detail){.kind = (uint16_t)op},
            IR_LIST(variable, term));
}
