/* Dead code: marks what the effects need, then copies only that. */
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <stddef.h>

typedef struct marker {
    arena memory;
    bool *live;
    /* By id: a loop's exits and a LOCAL's SETs, as chains that start at the loop or LOCAL. */
    const ir_node **chain;
    const ir_node **pending;
    uint32_t pending_count;
} marker;

static void mark(marker *m, const ir_node *node) {
    if (node && !m->live[node->id]) {
        m->live[node->id] = true;
        m->pending[m->pending_count++] = node;
    }
}

static void mark_all(marker *m, ir_node *const *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        mark(m, nodes[i]);
}

static void find_roots(const ir_node *node, void *state) {
    marker *m = state;
    if (node->op == IR_EXIT || node->op == IR_SET) {
        const ir_node *head = node->op == IR_EXIT ? node->region->owner : node->operands[0];
        m->chain[node->id] = m->chain[head->id];
        m->chain[head->id] = node;
    } else if (node->op != IR_LOCAL && node->op != IR_PROVEN &&
               (ir_class_of(node) == IR_CLASS_EFFECT || ir_class_of(node) == IR_CLASS_CHECK)) {
        mark(m, node);
    }
}

static void mark_result(marker *m, const ir_node *owner, uint32_t index) {
    mark(m, owner);
    if (owner->op == IR_IF) {
        mark(m, owner->control->regions[0]->yields[index]);
        mark(m, owner->control->regions[1]->yields[index]);
    } else if (ir_is_loop(owner)) {
        for (const ir_node *exit = m->chain[owner->id]; exit; exit = m->chain[exit->id])
            mark(m, exit->operands[1 + index]);
        if (owner->op == IR_FOR)
            mark(m, ir_body(owner)->arguments[1 + index]);
    }
}

static void mark_argument(marker *m, const ir_node *argument) {
    const ir_node *loop = argument->region->owner;
    if (!loop || argument->detail.index < ir_first_carried(loop))
        return;
    const uint32_t slot = argument->detail.index - ir_first_carried(loop);
    mark(m, loop->operands[ir_first_initial(loop) + slot]);
    mark(m, argument->region->yields[slot]);
}

static void mark_needs(marker *m, const ir_node *node) {
    mark(m, node->region->owner);
    if (node->op == IR_RESULT) {
        mark_result(m, node->operands[0], node->detail.index);
    } else if (node->op == IR_ARGUMENT) {
        mark_argument(m, node);
    } else if (ir_is_loop(node) || node->op == IR_LOCAL) {
        mark_all(m, node->operands, ir_first_initial(node));
        for (const ir_node *link = m->chain[node->id]; link; link = m->chain[link->id])
            mark(m, link);
    } else {
        mark_all(m, node->operands, node->op == IR_EXIT ? 1 : node->operand_count);
    }
}

/* ---- Copying ---- */

static bool is_carried(const marker *m, const ir_node *loop, uint32_t slot) {
    return ir_is_loop(loop) && m->live[ir_body(loop)->arguments[ir_first_carried(loop) + slot]->id];
}

static bool is_returned(const marker *m, const ir_node *control, uint32_t slot) {
    return m->live[control->control->results[slot]->id];
}

static bool is_kept(const marker *m, const ir_node *control, uint32_t slot) {
    return is_returned(m, control, slot) || is_carried(m, control, slot);
}

/* The new values for the slots that are kept. Where a loop's slot is only carried or only returned,
 * its other role takes a value that changes nothing. */
static ir_values kept(ir_rewriter *r, const ir_node *control, ir_node *const *old,
                      bool (*wanted)(const marker *m, const ir_node *control, uint32_t slot)) {
    ir_values list = {ARENA_ARRAY(&r->scratch, ir_node *, control->control->result_count), 0};
    for (uint32_t i = 0; i < control->control->result_count; i++) {
        if (wanted(r->state, control, i))
            list.values[list.count++] = ir_mapped(r, old[i]);
        else if (is_carried(r->state, control, i))
            list.values[list.count++] =
                ir_mapped(r, ir_body(control)->arguments[ir_first_carried(control) + i]);
        else if (is_returned(r->state, control, i))
            list.values[list.count++] = ir_const(r->b, old[i]->type, 0);
    }
    return list;
}

static void map_kept(ir_rewriter *r, const ir_node *control, ir_node *const *old, uint32_t first,
                     ir_node *const *values) {
    for (uint32_t i = 0, next = 0; i < control->control->result_count; i++)
        if (is_kept(r->state, control, i))
            ir_map(r, old[first + i], values[next++]);
}

static ir_values copy_region(ir_rewriter *r, const ir_region *region) {
    IR_EACH (node, region)
        ir_rewrite_node(r, node);
    return kept(r, region->owner, region->yields,
                region->owner->op == IR_IF ? is_returned : is_carried);
}

static void copy_if(ir_rewriter *r, const ir_node *node) {
    ir_reopen_if(r, node);
    const ir_values then = copy_region(r, node->control->regions[0]);
    ir_else(r->b, then.values, then.count);
    const ir_values otherwise = copy_region(r, node->control->regions[1]);
    map_kept(r, node, node->control->results, 0,
             ir_close(r->b, otherwise.values, otherwise.count)->control->results);
}

static void copy_loop(ir_rewriter *r, const ir_node *node) {
    const ir_values initials = kept(r, node, node->operands + ir_first_initial(node), is_carried);
    map_kept(r, node, ir_body(node)->arguments, ir_first_carried(node),
             ir_reopen_loop(r, node, initials.values, initials.count));
    const ir_values yields = copy_region(r, ir_body(node));
    map_kept(r, node, node->control->results, 0,
             ir_close(r->b, yields.values, yields.count)->control->results);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const marker *m = r->state;
    if (!m->live[node->id])
        return true;
    if (node->op == IR_EXIT) {
        const ir_values results = kept(r, node->region->owner, node->operands + 1, is_returned);
        ir_exit(r->b, ir_mapped(r, node->operands[0]), results.values, results.count);
    } else if (node->op == IR_IF) {
        copy_if(r, node);
    } else if (ir_is_loop(node)) {
        copy_loop(r, node);
    } else {
        return false;
    }
    return true;
}

ir_function *pass_dead(const ir_function *source) {
    marker m = {0};
    m.live = ARENA_ARRAY(&m.memory, bool, source->node_count);
    m.chain = ARENA_ARRAY(&m.memory, const ir_node *, source->node_count);
    m.pending = ARENA_ARRAY(&m.memory, const ir_node *, source->node_count);
    ir_walk(source->body, find_roots, &m);
    mark_all(&m, source->body->yields, source->body->yield_count);
    while (m.pending_count)
        mark_needs(&m, m.pending[--m.pending_count]);
    ir_function *result = ir_rewrite(source, visit, &m);
    arena_release(&m.memory);
    return result;
}
