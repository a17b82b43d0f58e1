/* `if (a[i] > a[best]) best = i` reads a[best] again in each iteration, by a checked gather that
 * waits for the iteration before. The loop can carry that element beside its subscript. */
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <stddef.h>

typedef struct kept_read {
    const ir_node *read;
    uint32_t axis;         /* of the subscript that the loop carries */
    const ir_node *choice; /* the SELECT that gives its next value */
    const ir_node *rival;  /* the read of the element that may take its place */
} kept_read;

static bool is_invariant(const ir_region *body, const ir_node *subscript) {
    const ir_node *value = subscript->op == IR_PROVEN ? subscript->operands[0] : subscript;
    return value->region->depth < body->depth;
}

static bool is_rival(const ir_node *node, const kept_read *kept, const ir_node *index) {
    if (node->op != IR_READ || node->detail.param != kept->read->detail.param ||
        node->detail.index != kept->read->detail.index)
        return false;
    for (uint32_t axis = 0; axis < node->operand_count; axis++) {
        const ir_node *own = node->operands[axis];
        const bool is_checked = own->op == IR_PROVEN || own->op == IR_SUBSCRIPT;
        if (axis == kept->axis ? (is_checked ? own->operands[0] : own) != index
                               : own != kept->read->operands[axis])
            return false;
    }
    return true;
}

/* Gives no rival if the read cannot be kept. */
static kept_read examine(const ir_region *body, const ir_node *read) {
    kept_read kept = {.read = read};
    uint32_t moving = 0;
    for (uint32_t axis = 0; axis < read->operand_count; axis++) {
        if (!is_invariant(body, read->operands[axis])) {
            kept.axis = axis;
            moving++;
        }
    }
    const ir_node *check = moving == 1 ? read->operands[kept.axis] : NULL;
    const ir_node *best = check && check->op == IR_SUBSCRIPT ? check->operands[0] : NULL;
    if (!best || best->op != IR_ARGUMENT || best->region != body || best->detail.index == 0 ||
        best->type.kind != IR_I32 || !is_invariant(body, check->operands[1]))
        return kept;
    kept.choice = body->yields[best->detail.index - 1];
    ir_node *const *sides = kept.choice->operands;
    if (kept.choice->op != IR_SELECT || (sides[1] == best) == (sides[2] == best))
        return kept;
    IR_EACH (node, body)
        if (!kept.rival && is_rival(node, &kept, sides[sides[1] == best ? 2 : 1]))
            kept.rival = node;
    return kept;
}

static const ir_node *check_of(const kept_read *kept) {
    return kept->read->operands[kept->axis];
}

/* The first iteration's check is made here too. Later subscripts have passed their rival's. */
static ir_node *read_first(ir_rewriter *r, const ir_node *loop, const kept_read *kept) {
    ir_builder *b = r->b;
    const ir_node *best = check_of(kept)->operands[0];
    ir_map(r, best, ir_mapped(r, loop->operands[1 + best->detail.index]));
    ir_open_if(
        b, ir_binary(b, IR_LT, ir_mapped(r, loop->operands[0]), ir_mapped(r, loop->operands[1])));
    for (uint32_t axis = 0; axis < kept->read->operand_count; axis++)
        if (kept->read->operands[axis]->region == ir_body(loop))
            ir_copy_node(r, kept->read->operands[axis]);
    ir_copy_node(r, kept->read);
    ir_else(b, IR_LIST(ir_mapped(r, kept->read)));
    return ir_close_if(b, IR_LIST(ir_const(b, kept->read->type, 0)))[0];
}

static ir_node *next_value(ir_rewriter *r, const kept_read *kept) {
    ir_node *const *choice = kept->choice->operands;
    ir_node *const values[2] = {ir_mapped(r, kept->read), ir_mapped(r, kept->rival)};
    const bool stays_if_true = choice[1] == check_of(kept)->operands[0];
    return ir_select(r->b, ir_mapped(r, choice[0]), values[!stays_if_true], values[stays_if_true]);
}

static void carry(ir_rewriter *r, const ir_node *loop, const kept_read *all, uint32_t count) {
    const ir_region *body = ir_body(loop);
    const uint32_t old = body->yield_count;
    bool *is_settled = r->state;
    ir_node **values = ARENA_ARRAY(&r->scratch, ir_node *, old + count);
    for (uint32_t i = 0; i < old + count; i++)
        values[i] =
            i < old ? ir_mapped(r, loop->operands[2 + i]) : read_first(r, loop, &all[i - old]);
    r->b->place = loop->place;
    ir_node **carried = ir_reopen_loop(r, loop, values, old + count);
    ir_map_list(r, body->arguments + 1, carried, old);
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *check = check_of(&all[i]);
        ir_map(r, check,
               ir_binary(r->b, IR_PROVEN, ir_mapped(r, check->operands[0]),
                         ir_mapped(r, check->operands[1])));
        ir_map(r, all[i].read, carried[old + i]);
        is_settled[check->id] = is_settled[all[i].read->id] = true;
    }
    ir_node **yields = ir_rewrite_region(r, body);
    for (uint32_t i = 0; i < old + count; i++)
        values[i] = i < old ? yields[i] : next_value(r, &all[i - old]);
    ir_map_list(r, loop->control->results, ir_close(r->b, values, old + count)->control->results,
                old);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const bool *is_settled = r->state;
    if (node->op != IR_FOR || ir_exit_count(node) > 0 || ir_has(ir_body(node), IR_PRINT))
        return is_settled[node->id];
    kept_read *all = NULL;
    uint32_t count = 0;
    IR_EACH (read, ir_body(node)) {
        const kept_read kept = read->op == IR_READ ? examine(ir_body(node), read) : (kept_read){0};
        if (kept.rival)
            ARENA_PUSH(&r->scratch, all, count, kept);
    }
    if (count > 0)
        carry(r, node, all, count);
    return count > 0;
}

ir_function *pass_keep_best(const ir_function *source) {
    arena memory = {0};
    ir_function *result = ir_rewrite(source, visit, ARENA_ARRAY(&memory, bool, source->node_count));
    arena_release(&memory);
    return result;
}
