/* Sets only grow, so walking the function until nothing changes gives the least solution. */
#include "passes/depend.h"

enum { FIRST_LOOP_BIT = 8, LAST_BIT = 63, DEEPEST_SUM = 32 };

typedef struct analysis {
    depend_set *sets;
    bool in_lanes;
    bool changed;
} analysis;

depend_set depend_loop(const ir_node *loop) {
    const uint32_t bit = FIRST_LOOP_BIT + loop->region->depth;
    return UINT64_C(1) << (bit < LAST_BIT ? bit : LAST_BIT);
}

/* Only what goes back to the top of a loop calls for another walk. */
static void add(analysis *a, const ir_node *node, depend_set set) {
    a->changed |= node->op == IR_ARGUMENT && (set & ~a->sets[node->id]) != 0;
    a->sets[node->id] |= set;
}

static depend_set of_all(const analysis *a, ir_node *const *nodes, uint32_t count) {
    depend_set set = 0;
    for (uint32_t i = 0; i < count; i++)
        set |= a->sets[nodes[i]->id];
    return set;
}

static depend_set own_set(const analysis *a, const ir_node *node) {
    switch (node->op) {
    case IR_POSITION:
        return UINT64_C(1) << node->detail.index;
    case IR_READ:
        if (node->operand_count)
            return DEPEND_DATA;
        return DEPEND_DATA |
               (node->detail.kind == IR_COLUMN ? DEPEND_AXES & ~DEPEND_X : DEPEND_AXES);
    case IR_LOCAL:
    case IR_PRINT:
    case IR_FOLD:
    case IR_WRITE:
    case IR_PUSH:
    case IR_ZIP:
    case IR_UNZIP:
    case IR_PUT:
    case IR_PUT_PART:
    case IR_ENQUEUE:
    case IR_UPDATE:
    case IR_FETCH:
    case IR_STASH:
        return DEPEND_DATA | DEPEND_AXES | (a->in_lanes ? DEPEND_LANE : 0);
    case IR_SUBSCRIPT:
    case IR_PROVEN:
    case IR_LOOKUP:
        return DEPEND_DATA;
    case IR_CALL:
    case IR_SQRT:
        return DEPEND_ROUNDING;
    case IR_DIV:
    case IR_MIN:
    case IR_MAX:
        return ir_is_real(node->type.kind) ? DEPEND_ROUNDING : 0;
    default:
        return 0;
    }
}

static void analyse_region(analysis *a, const ir_region *region);

static void analyse_if(analysis *a, const ir_node *node) {
    const ir_control *control = node->control;
    add(a, node, a->sets[node->operands[0]->id]);
    for (uint32_t side = 0; side < 2; side++) {
        analyse_region(a, control->regions[side]);
        for (uint32_t i = 0; i < control->result_count; i++)
            add(a, control->results[i],
                a->sets[node->id] | a->sets[control->regions[side]->yields[i]->id]);
    }
}

static void analyse_loop(analysis *a, const ir_node *loop) {
    const ir_region *body = ir_body(loop);
    const bool lanes = loop->op == IR_FOR && loop->detail.kind > 0;
    const depend_set own = depend_loop(loop) | (lanes ? DEPEND_LANE : 0);
    const uint32_t first = ir_first_carried(loop);
    add(a, loop, of_all(a, loop->operands, ir_first_initial(loop)));
    if (loop->op == IR_FOR)
        a->sets[body->arguments[0]->id] |= own | a->sets[loop->operands[0]->id];
    for (uint32_t i = 0; i < body->yield_count; i++)
        a->sets[body->arguments[first + i]->id] |=
            own | DEPEND_DATA | a->sets[loop->operands[ir_first_initial(loop) + i]->id];

    a->in_lanes |= lanes;
    analyse_region(a, body);
    a->in_lanes &= !lanes;

    for (uint32_t i = 0; i < body->yield_count; i++) {
        const ir_node *argument = body->arguments[first + i];
        const ir_node *result = loop->control->results[i];
        add(a, argument, a->sets[body->yields[i]->id]);
        add(a, result, (a->sets[loop->id] | a->sets[argument->id]) & ~own);
    }
}

/* A carried value and its result are one variable, so what an exit passes counts for both. */
static void analyse_exit(analysis *a, const ir_node *exit) {
    const ir_node *loop = exit->region->owner;
    add(a, exit, a->sets[exit->operands[0]->id]);
    add(a, loop, a->sets[exit->id]);
    for (uint32_t i = 1; i < exit->operand_count; i++)
        add(a, exit->region->arguments[ir_first_carried(loop) + i - 1],
            a->sets[exit->operands[i]->id]);
}

static void analyse_region(analysis *a, const ir_region *region) {
    IR_EACH (node, region) {
        if (node->op == IR_IF) {
            analyse_if(a, node);
        } else if (ir_is_loop(node)) {
            analyse_loop(a, node);
        } else if (node->op == IR_EXIT) {
            analyse_exit(a, node);
        } else {
            const uint32_t count = node->op == IR_FAIL ? 1 : node->operand_count;
            add(a, node, own_set(a, node) | of_all(a, node->operands, count));
            for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
                add(a, node->control->results[i], a->sets[node->id]);
        }
    }
}

depend_set *depend_analyse(const ir_function *function, arena *memory) {
    analysis a = {.sets = ARENA_ARRAY(memory, depend_set, function->node_count)};
    do {
        a.changed = false;
        analyse_region(&a, function->body);
    } while (a.changed);
    return a.sets;
}

bool depend_steps_by_one(const depend_set *sets, const ir_node *node, depend_set along) {
    for (uint32_t depth = 0; depth < DEEPEST_SUM && ir_is_integer(node->type.kind); depth++) {
        const ir_node *loop = node->op == IR_ARGUMENT ? node->region->owner : 0;
        if (node->op == IR_POSITION)
            return true;
        if (loop && loop->op == IR_FOR && node->detail.index == 0) {
            if (depend_loop(loop) == along)
                return loop->detail.index == 1;
            node = loop->operands[0];
        } else if (node->op == IR_ADD && !(sets[node->operands[0]->id] & along)) {
            node = node->operands[1];
        } else if (node->op == IR_CONVERT || node->op == IR_PROVEN || node->op == IR_SUBSCRIPT ||
                   node->op == IR_BOUNDARY ||
                   ((node->op == IR_ADD || node->op == IR_SUB) &&
                    !(sets[node->operands[1]->id] & along))) {
            node = node->operands[0];
        } else {
            return false;
        }
    }
    return false;
}

access_kind depend_access(const depend_set *sets, const ir_node *read, depend_set along) {
    const uint32_t count = ir_is_put(read) ? IR_AXES : read->operand_count;
    depend_set set = ir_is_put(read) ? 0 : sets[read->id];
    for (uint32_t i = 0; i < count; i++)
        set |= sets[read->operands[i]->id];
    if (!(set & along))
        return ACCESS_SAME;
    if (read->operand_count == 0)
        return along == DEPEND_X ? ACCESS_CONTIGUOUS : ACCESS_SCATTERED;
    for (uint32_t i = 1; i < count; i++)
        if (sets[read->operands[i]->id] & along)
            return ACCESS_SCATTERED;
    return depend_steps_by_one(sets, read->operands[0], along) ? ACCESS_CONTIGUOUS
                                                               : ACCESS_SCATTERED;
}
