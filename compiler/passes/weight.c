/* One rough cost model for all targets. */
#include "passes/weight.h"

enum { CALL_WEIGHT = 20, DIVISION_WEIGHT = 6, READ_WEIGHT = 2 };
enum { LONGEST_CALL = 100, GATHER_TIME = 16, FIELD_TIME = 4, LONG_DIVISION_TIME = 24 };

uint32_t weight_of(const ir_node *node) {
    switch (node->op) {
    case IR_INPUT:
    case IR_POSITION:
    case IR_BITCAST:
    case IR_PROVEN:
        return 0;
    case IR_CALL:
        return CALL_WEIGHT;
    case IR_DIV:
    case IR_REM:
    case IR_SQRT:
        return DIVISION_WEIGHT;
    case IR_READ:
    case IR_LOOKUP:
    case IR_BOUNDARY:
        return READ_WEIGHT;
    default:
        return 1;
    }
}

static void add_weight(const ir_node *node, void *total) {
    *(uint32_t *)total += weight_of(node);
}

uint32_t weight_of_region(const ir_region *region) {
    uint32_t total = 0;
    ir_walk(region, add_weight, &total);
    return total;
}

static bool is_long(const ir_node *node) {
    return node->type.kind != IR_VOID && ir_kind_size(node->type.kind) == 8;
}

/* A function's weight has its rare paths too. */
static uint32_t time_of_call(const ir_function *callee) {
    const uint32_t half = weight_of_region(callee->body) / 2;
    const uint32_t time = half < CALL_WEIGHT    ? CALL_WEIGHT
                          : half < LONGEST_CALL ? half
                                                : LONGEST_CALL;
    return callee->body->yield_count && is_long(callee->body->yields[0]) ? 2 * time : time;
}

uint32_t weight_in_time(const ir_node *node) {
    const ir_op column = node->operand_count ? node->operands[0]->op : IR_CONST;
    if (node->op == IR_CALL)
        return time_of_call(node->detail.callee);
    if (node->op == IR_READ && (column == IR_SUBSCRIPT || column == IR_BOUNDARY))
        return GATHER_TIME;
    if (node->op == IR_READ && node->detail.index > 0)
        return FIELD_TIME;
    if (node->op == IR_WRITE && node->operand_count > 1)
        return FIELD_TIME * node->operand_count;
    return weight_of(node) == DIVISION_WEIGHT && is_long(node) ? LONG_DIVISION_TIME
                                                               : weight_of(node);
}
