/* Builds short expressions without changing the order of the work, which the schedule chose: a
 * value joins its only user where no statement stands between them. */
#include "emit/printer.h"

enum { DEEPEST = 4 };

typedef struct placement {
    const ir_region *region; /* of the user */
    const void *statement;   /* a node, or for a yield its region */
    uint32_t depth;
} placement;

/* What costs nothing, or next to it, and so may move down to its user. */
static bool is_free(const ir_node *node) {
    switch (node->op) {
    case IR_BITCAST:
    case IR_NEG:
    case IR_NOT:
    case IR_SPLAT:
    case IR_LANES:
    case IR_OFFSET:
    case IR_MEMBER:
    case IR_TABLE:
    case IR_ADDRESS:
        return true;
    default:
        return ir_is_pure(node) && node->type.lanes == 1 && ir_is_integer(node->type.kind);
    }
}

static bool is_expression(const ir_node *node) {
    return (ir_is_pure(node) || ir_class_of(node) == IR_CLASS_PINNED) && node->op != IR_CALL &&
           node->op != IR_INPUT && node->op != IR_QUERY && node->op != IR_SHARED_ARRAY;
}

static void choose(printer *p, placement *users, const ir_region *region) {
    const ir_node **nodes = 0;
    uint32_t count = 0;
    IR_EACH (node, region)
        ARENA_PUSH(&p->memory, nodes, count, node);
    for (uint32_t i = 0; i < region->yield_count; i++)
        users[region->yields[i]->id] = (placement){region, region, 0};

    const void *next = region;
    while (count-- > 0) {
        const ir_node *node = nodes[count];
        placement own = users[node->id];
        const bool yielded = own.statement == region && own.depth == 0;
        p->inlined[node->id] = is_expression(node) && p->uses[node->id] == 1 &&
                               own.region == region && own.depth < DEEPEST &&
                               (!node->name || yielded) && (own.statement == next || is_free(node));
        if (p->inlined[node->id]) {
            own.depth++;
        } else {
            own = (placement){region, node, 1};
            next = node;
        }
        for (uint32_t i = 0; i < node->operand_count; i++)
            users[node->operands[i]->id] = node->op == IR_FOR && i == 1 ? (placement){0} : own;
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
            choose(p, users, node->control->regions[i]);
    }
}

void print_choose_inlined(printer *p, const ir_function *code) {
    p->uses = ir_count_uses(code, &p->memory);
    p->inlined = ARENA_ARRAY(&p->memory, bool, code->node_count);
    choose(p, ARENA_ARRAY(&p->memory, placement, code->node_count), code->body);
}
