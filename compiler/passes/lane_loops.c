/* Prepares accumulation loops to run across lanes: each iteration makes its term from nothing. */
#include "ir/rewrite.h"
#include "passes/accumulate.h"
#include "passes/depend.h"
#include "passes/scatter.h"
#include "passes/schedule.h"

enum { MOST_SUMS = 16, DEEPEST = 32 };

typedef struct marker {
    math_mode math;
    uint32_t lanes;
    uint32_t vectors;
    const depend_set *sets;
    bool *scratch;
} marker;

static bool keeps_order(const ir_node *node) {
    return ir_is_loop(node) || node->op == IR_EXIT || node->op == IR_PRINT || node->op == IR_PUSH ||
           node->op == IR_LOCAL || node->op == IR_GET || node->op == IR_SET;
}

static void count_store(const ir_node *node, void *count) {
    *(uint32_t *)count += ir_is_put(node) && !scatter_updates_of(node);
}

static bool updates_real(const ir_node *node) {
    return scatter_updates_of(node) && ir_is_real(node->operands[IR_AXES + 1]->type.kind);
}

/* Lanes keep the order of one store's iterations, but not that of two stores'. */
static bool has_several_stores(const ir_node *loop) {
    uint32_t count = 0;
    ir_walk(ir_body(loop), count_store, &count);
    return count > 1;
}

bool schedule_can_cross(const ir_node *loop, math_mode math, bool *scratch) {
    if (loop->op != IR_FOR || loop->detail.index != 1 || loop->operands[0]->type.kind != IR_I32 ||
        loop->region->depth > DEEPEST || loop->control->result_count > MOST_SUMS ||
        ir_contains(ir_body(loop), keeps_order) || has_several_stores(loop) ||
        (math == MATH_STRICT && ir_contains(ir_body(loop), updates_real)))
        return false;
    for (uint32_t i = 0; i < loop->control->result_count; i++)
        if ((math == MATH_STRICT && ir_is_real(loop->control->results[i]->type.kind)) ||
            accumulate_operator(loop, i, scratch) == IR_OP_COUNT)
            return false;
    return true;
}

static bool gathers(const marker *m, const ir_node *loop) {
    IR_EACH (node, ir_body(loop))
        if (node->op == IR_READ &&
            depend_access(m->sets, node, depend_loop(loop)) == ACCESS_SCATTERED)
            return true;
    return false;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const marker *m = r->state;
    if (!schedule_can_cross(node, m->math, m->scratch))
        return false;
    ir_builder *b = r->b;
    const ir_region *body = ir_body(node);
    ir_node *sums[MOST_SUMS] = {0};
    ir_op ops[MOST_SUMS] = {0};
    for (uint32_t i = 0; i < body->yield_count; i++) {
        const ir_node *carried = body->arguments[1 + i];
        ops[i] = accumulate_operator(node, i, m->scratch);
        sums[i] = ir_local(b, carried->type, 1, carried->name);
        ir_set(b, sums[i], ir_mapped(r, node->operands[2 + i]));
        ir_map(r, carried, ir_const(b, carried->type, ir_fold_start(ops[i], carried->type.kind)));
    }
    ir_reopen_loop(r, node, 0, 0);
    b->region->owner->detail.kind = (uint16_t)(m->lanes * m->vectors);
    /* A gather costs the same however few lanes it fills. */
    b->region->owner->detail.param = gathers(m, node) ? IR_TAIL_SCALAR : IR_TAIL_SPLIT;
    ir_node **terms = ir_rewrite_region(r, body);
    for (uint32_t i = 0; i < body->yield_count; i++)
        accumulate_update(b, ops[i], sums[i], terms[i]);
    ir_close(b, 0, 0);
    for (uint32_t i = 0; i < body->yield_count; i++)
        ir_map(r, node->control->results[i], ir_get(b, sums[i]));
    return true;
}

ir_function *pass_lane_loops(const ir_function *source, math_mode math, uint32_t lanes,
                             uint32_t vectors) {
    arena memory = {0};
    marker m = {math, lanes, vectors, depend_analyse(source, &memory),
                ARENA_ARRAY(&memory, bool, source->node_count)};
    ir_function *result = ir_rewrite(source, visit, &m);
    arena_release(&memory);
    return result;
}
