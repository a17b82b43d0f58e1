/* The tree over one group of nodes, written out in registers.
 *
 * Across lanes, the nodes that are given are consecutive vectors. Unzipping two of them makes
 * neighbours meet, so every join uses all its lanes, and the tree is the same at any width. */
#include "ir/rewrite.h"
#include "passes/ordered.h"
#include "passes/passes.h"

#include <stddef.h>

ir_function *tree_combine_for(planner *p, const ordered_plan *order, target_id id) {
    ir_function *f = NULL;
    plan_replace(p, &f, pass_expand(order->combine), "pass_expand");
    if (targets[id].fma && p->math != MATH_STRICT)
        PLAN_RUN(p, &f, pass_contract);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

static bool may_harm(const ir_node *node) {
    return node->op == IR_FAIL || node->op == IR_PRINT || ir_is_loop(node);
}

bool tree_is_harmless(const ir_function *combine) {
    return !ir_contains(combine->body, may_harm);
}

/* ---- Tuples ---- */

static ir_node **new_tuple(const tree_builder *t) {
    return ARENA_ARRAY(&t->b->function->memory, ir_node *, t->width);
}

/* No instance is to blame for a check that fails on partial results. */
static bool without_position(ir_rewriter *r, const ir_node *node) {
    return node->op == IR_POSITION && ir_map(r, node, ir_int(r->b, IR_I64, -1));
}

ir_node **tree_join(const tree_builder *t, ir_node *const *left, ir_node *const *right) {
    ir_builder *b = t->b;
    const bool catches = t->catches && ir_has(t->combine->body, IR_FAIL);
    if (catches)
        ir_open_if(b, ir_make(b, IR_RUNNING, ir_scalar(IR_BOOL), IR_NO_DETAIL, NULL, 0))->detail =
            (ir_detail){.kind = IR_FENCE, .param = IR_CATCH};
    ir_node **joined = ir_inline(b, t->combine, ir_join(b, left, t->width, right, t->width),
                                 without_position, NULL);
    b->place = NULL;
    if (!catches)
        return joined;
    ir_else(b, joined, t->width);
    return ir_close(b, left, t->width)->control->results;
}

static ir_node **choose(const tree_builder *t, ir_node *condition, ir_node *const *x,
                        ir_node *const *y) {
    ir_node **chosen = new_tuple(t);
    for (uint32_t i = 0; i < t->width; i++)
        chosen[i] = ir_select(t->b, condition, x[i], y[i]);
    return chosen;
}

/* A null condition holds. */
static ir_node **join_if(const tree_builder *t, ir_node *condition, ir_node *const *left,
                         ir_node *const *right, ir_node *const *otherwise) {
    if (!condition)
        return tree_join(t, left, right);
    if (tree_is_harmless(t->combine))
        return choose(t, condition, tree_join(t, left, right), otherwise);
    ir_open_if(t->b, condition)->detail.kind = IR_FENCE;
    ir_else(t->b, tree_join(t, left, right), t->width);
    return ir_close(t->b, otherwise, t->width)->control->results;
}

/* A sum starts from zero, so it is never -0, though its terms may come straight from an input. */
static ir_node **from_start(const tree_builder *t, ir_node *const *tuple) {
    ir_node **started = new_tuple(t);
    for (uint32_t i = 0; i < t->width; i++) {
        const bool adds =
            t->kernel && t->kernel->folds[i].op == IR_ADD && ir_is_real(tuple[i]->type.kind);
        started[i] = adds ? ir_with_int(t->b, IR_ADD, tuple[i], 0) : tuple[i];
    }
    return started;
}

/* Half `index` of what UNZIP or ZIP makes of two tuples. */
static ir_node **rearrange(const tree_builder *t, ir_op op, ir_node **x, ir_node **y,
                           uint32_t index) {
    if (!t->in_lanes)
        return index ? y : x;
    ir_node **half = new_tuple(t);
    for (uint32_t i = 0; i < t->width; i++)
        half[i] = ir_make(t->b, op, x[i]->type, (ir_detail){.index = index}, IR_LIST(x[i], y[i]));
    return half;
}

/* ---- The tree. Node n has the children 2n and 2n + 1, and the leaves start at the radix. ---- */

typedef struct tree {
    const tree_builder *t;
    uint32_t radix;
    ir_node **children[2 * TREE_LARGEST_RADIX];
    ir_node *inclusive;
    ir_node ***out;
} tree;

/* Null if it always does. */
static ir_node *exists(const tree *whole, uint32_t node) {
    while (node < whole->radix)
        node *= 2;
    ir_builder *b = whole->t->b;
    ir_node *count = whole->t->count;
    return count && node > whole->radix
               ? ir_binary(b, IR_LT, ir_int(b, count->type.kind, node - whole->radix), count)
               : NULL;
}

static ir_node **total_of(tree *whole, uint32_t node);

static void find_children(tree *whole, uint32_t node) {
    ir_node **first = total_of(whole, 2 * node);
    ir_node **second = total_of(whole, 2 * node + 1);
    for (uint32_t side = 0; side < 2; side++)
        whole->children[2 * node + side] = rearrange(whole->t, IR_UNZIP, first, second, side);
}

static ir_node **total_of(tree *whole, uint32_t node) {
    if (node >= whole->radix)
        return whole->t->node(whole->t->state, node - whole->radix);
    find_children(whole, node);
    ir_node **left = whole->children[(size_t)2 * node];
    return join_if(whole->t, exists(whole, 2 * node + 1), left, whole->children[2 * node + 1],
                   left);
}

ir_node **tree_total(const tree_builder *t, uint32_t radix) {
    return from_start(t, total_of(&(tree){.t = t, .radix = radix}, 1));
}

static ir_node *both(ir_builder *b, ir_node *x, ir_node *y) {
    return x && y ? ir_binary(b, IR_AND, x, y) : x ? x : y;
}

static ir_node **after(const tree *whole, ir_node *const *carry, ir_node *is_first, uint32_t node) {
    const tree_builder *t = whole->t;
    ir_node *carried = is_first ? ir_unary(t->b, IR_NOT, is_first) : NULL;
    ir_node **own = whole->children[node];
    return join_if(t, both(t->b, carried, exists(whole, node)), carry, own,
                   is_first ? from_start(t, own) : own);
}

/* Of the pair of leaves under a node: what precedes each, or what includes each. */
static void finish_pair(const tree *whole, uint32_t node, ir_node ***pair) {
    const tree_builder *t = whole->t;
    const bool decides = !ir_is_const(whole->inclusive);
    if (!decides && !whole->inclusive->detail.bits)
        return;
    if (decides)
        ir_open_if(t->b, whole->inclusive);
    ir_node **second =
        join_if(t, exists(whole, 2 * node + 1), pair[1], whole->children[2 * node + 1], pair[1]);
    ir_node **values = ir_join(t->b, pair[1], t->width, second, t->width);
    if (decides) {
        ir_else(t->b, values, 2 * t->width);
        values =
            ir_close_if(t->b, ir_join(t->b, pair[0], t->width, pair[1], t->width), 2 * t->width);
    }
    pair[0] = values;
    pair[1] = values + t->width;
}

static void descend(const tree *whole, uint32_t node, ir_node **carry, ir_node *is_first) {
    if (node >= whole->radix) {
        whole->out[node - whole->radix] = carry;
        return;
    }
    ir_node **pair[2] = {carry, after(whole, carry, is_first, 2 * node)};
    if (2 * node >= whole->radix)
        finish_pair(whole, node, pair);
    for (uint32_t side = 0; side < 2; side++)
        descend(whole, 2 * node + side, rearrange(whole->t, IR_ZIP, pair[0], pair[1], side),
                side ? NULL : is_first);
}

ir_node ***tree_descend(const tree_builder *t, uint32_t radix, ir_node *const *carry,
                        ir_node *is_first, ir_node *inclusive) {
    tree whole = {.t = t,
                  .radix = radix,
                  .inclusive = inclusive,
                  .out = ARENA_ARRAY(&t->b->function->memory, ir_node **, radix)};
    /* What is worked out for a node that does not exist is not used, so it need only do no harm. */
    tree_builder unguarded = *t;
    unguarded.count = tree_is_harmless(t->combine) ? NULL : t->count;
    whole.t = &unguarded;
    if (radix == 1) {
        whole.children[1] = t->node(t->state, 0);
        whole.out[0] = after(&whole, carry, is_first, 1);
        return whole.out;
    }
    find_children(&whole, 1);
    descend(&whole, 1, (ir_node **)carry, is_first);
    return whole.out;
}
