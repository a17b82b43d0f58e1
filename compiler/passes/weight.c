/* One rough cost model for all targets. */
#include "passes/weight.h"

enum { CALL_WEIGHT = 20, DIVISION_WEIGHT = 6, READ_WEIGHT = 2 };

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
