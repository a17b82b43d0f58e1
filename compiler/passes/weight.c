/* One rough cost model for all targets. */
#include "passes/weight.h"

enum { CALL_WEIGHT = 20, DIVISION_WEIGHT = 6, READ_WEIGHT = 2 };
enum { GATHER_TIME = 16, FIELD_TIME = 4, LONG_DIVISION_TIME = 24 };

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

uint32_t weight_in_time(const ir_node *node) {
    const ir_op column = node->operand_count ? node->operands[0]->op : IR_CONST;
    if (node->op == IR_READ && (column == IR_SUBSCRIPT || column == IR_BOUNDARY))
        return GATHER_TIME;
    if (node->op == IR_READ && node->detail.index > 0)
        return FIELD_TIME;
    if (node->op == IR_WRITE && node->operand_count > 1)
        return FIELD_TIME * node->operand_count;
    return weight_of(node) == DIVISION_WEIGHT && is_long(node) ? LONG_DIVISION_TIME
                                                               : weight_of(node);
}

static bool is_rare(const ir_node *node) {
    return node->op == IR_CALL && node->detail.callee->rare;
}

uint32_t weight_of_usual_path(const ir_region *region) {
    uint32_t total = 0;
    IR_EACH (node, region) {
        const uint32_t time = weight_in_time(node);
        total += time == 1 && is_long(node) ? 2 : time;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            if (i > 0 || node->op != IR_IF || node->operands[0]->op != IR_SELDOM)
                total += ir_contains(node->control->regions[i], is_rare)
                             ? 0
                             : weight_of_usual_path(node->control->regions[i]);
    }
    return total;
}
