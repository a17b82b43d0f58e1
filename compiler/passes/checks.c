/* Moves range checks out of counted loops. A check that stands directly in a FOR with no exit is
 * made in every iteration, so the call fails just the same if it is made before or after. */
#include "ir/rewrite.h"
#include "passes/fail.h"
#include "passes/passes.h"

#include <stddef.h>

enum { DEEPEST_INDEX = 6, FEWEST_TOGETHER = 4 };

static bool runs_whole(const ir_node *node) {
    return node->op == IR_FOR && ir_exit_count(node) == 0 && !ir_has(ir_body(node), IR_PRINT);
}

static bool is_made_in(const ir_region *body, const ir_node *value) {
    return value->region->depth >= body->depth;
}

static bool is_subscript(const ir_node *node) {
    return node->op == IR_SUBSCRIPT && node->operands[0]->type.kind == IR_I32 &&
           node->operands[1]->region != node->region;
}

static ir_node *has_iterations(ir_rewriter *r, const ir_node *loop) {
    return ir_binary(r->b, IR_LT, ir_mapped(r, loop->operands[0]), ir_mapped(r, loop->operands[1]));
}

/* ---- Before the loop ---- */

/* Whether an index is made outside the loop, or is its counter plus such a value. */
static bool is_predictable(const ir_node *loop, const ir_node *index) {
    const ir_region *body = ir_body(loop);
    if (!is_made_in(body, index))
        return true;
    if (loop->detail.index != 1)
        return false;
    if (index->op == IR_ADD && !is_made_in(body, index->operands[0]))
        return index->operands[1] == body->arguments[0];
    if (index->op == IR_ADD && !is_made_in(body, index->operands[1]))
        return index->operands[0] == body->arguments[0];
    return index == body->arguments[0];
}

static ir_node *index_at(ir_rewriter *r, const ir_node *loop, const ir_node *index, ir_node *at) {
    if (!is_made_in(ir_body(loop), index))
        return ir_mapped(r, index);
    if (index->op != IR_ADD)
        return at;
    return ir_binary(r->b, IR_ADD, index_at(r, loop, index->operands[0], at),
                     index_at(r, loop, index->operands[1], at));
}

/* The indices go up from the first, so the first bad one is that, or else the extent. */
static void check_ends(ir_rewriter *r, const ir_node *loop, const ir_node *check) {
    ir_builder *b = r->b;
    ir_node **bounds = ir_mapped_list(r, loop->operands, 2);
    ir_node *extent = ir_mapped(r, check->operands[1]);
    ir_node *first = index_at(r, loop, check->operands[0], bounds[0]);
    ir_node *starts_outside = fail_outside(b, first, extent);
    ir_node *bad = starts_outside;
    if (check->operands[0] == ir_body(loop)->arguments[0]) {
        bad = ir_binary(b, IR_OR, ir_with_int(b, IR_LT, first, 0),
                        ir_binary(b, IR_LT, extent, bounds[1]));
    } else if (is_made_in(ir_body(loop), check->operands[0])) {
        ir_node *trips = fail_unsigned(b, ir_binary(b, IR_SUB, bounds[1], bounds[0]));
        ir_node *room = fail_unsigned(b, ir_binary(b, IR_SUB, extent, first));
        bad = ir_binary(b, IR_OR, bad, ir_binary(b, IR_LT, room, trips));
    }
    fail_if(b, check, bad, ir_select(b, starts_outside, first, extent), extent);
}

/* Whether an index goes up or down by the same step, modulo 2^32, in each iteration. */
static bool is_affine(const ir_region *body, const ir_node *index, uint32_t depth) {
    if (!is_made_in(body, index) || index == body->arguments[0])
        return true;
    if (depth == DEEPEST_INDEX ||
        (index->op != IR_ADD && index->op != IR_SUB && index->op != IR_MUL))
        return false;
    ir_node *const *x = index->operands;
    return (index->op != IR_MUL || !is_made_in(body, x[0]) || !is_made_in(body, x[1])) &&
           is_affine(body, x[0], depth + 1) && is_affine(body, x[1], depth + 1);
}

typedef struct progression {
    ir_node *first;
    ir_node *step;
} progression;

static progression progression_of(ir_rewriter *r, const ir_node *loop, const ir_node *index) {
    ir_builder *b = r->b;
    if (!is_made_in(ir_body(loop), index))
        return (progression){ir_mapped(r, index), ir_int(b, IR_I32, 0)};
    if (index->op == IR_ARGUMENT)
        return (progression){ir_mapped(r, loop->operands[0]), ir_int(b, IR_I32, 1)};
    progression x = progression_of(r, loop, index->operands[0]);
    progression y = progression_of(r, loop, index->operands[1]);
    if (index->op == IR_MUL) {
        progression *factor = !is_made_in(ir_body(loop), index->operands[0]) ? &x : &y;
        factor->step = factor->first;
    }
    return (progression){ir_binary(b, index->op, x.first, y.first),
                         ir_binary(b, index->op, x.step, y.step)};
}

/* No step is long enough to wrap from inside the array to inside it again, so the first index that
 * leaves it in 64 bits is a bad one in 32. */
static void check_progression(ir_rewriter *r, const ir_node *loop, const ir_node *check) {
    ir_builder *b = r->b;
    const progression index = progression_of(r, loop, check->operands[0]);
    ir_node *extent = ir_mapped(r, check->operands[1]);
    fail_if(b, check, fail_outside(b, index.first, extent), index.first, extent);
    ir_node **bounds = ir_mapped_list(r, loop->operands, 2);
    ir_node *steps = ir_with_int(b, IR_SUB, ir_binary(b, IR_SUB, bounds[1], bounds[0]), 1);
    ir_node *length = fail_unsigned(b, ir_unary(b, IR_ABS, index.step));
    ir_node *way = ir_binary(b, IR_MUL, ir_convert(b, IR_U64, fail_unsigned(b, steps)),
                             ir_convert(b, IR_U64, length));
    ir_node *above = ir_with_int(b, IR_SUB, ir_binary(b, IR_SUB, extent, index.first), 1);
    ir_node *room =
        fail_unsigned(b, ir_select(b, ir_with_int(b, IR_LT, index.step, 0), index.first, above));
    ir_node *capped = ir_convert(b, IR_U32, ir_with_int(b, IR_MIN, way, INT32_MAX));
    ir_open_if(b, ir_binary(b, IR_LT, room, capped))->detail.kind = IR_FENCE;
    ir_node *taken =
        ir_convert(b, IR_I32, ir_with_int(b, IR_ADD, ir_binary(b, IR_DIV, room, length), 1));
    fail_if(b, check, ir_bool(b, true),
            ir_binary(b, IR_ADD, index.first, ir_binary(b, IR_MUL, taken, index.step)), extent);
    ir_close(b, NULL, 0);
}

/* A branch that goes the same way in every iteration is taken before the loop as well. */
static void check_region(ir_rewriter *r, const ir_node *loop, const ir_region *region) {
    bool *made = r->state;
    const ir_region *body = ir_body(loop);
    IR_EACH (node, region) {
        if (node->op == IR_IF && !is_made_in(body, node->operands[0])) {
            ir_open_if(r->b, ir_mapped(r, node->operands[0]));
            check_region(r, loop, node->control->regions[0]);
            ir_else(r->b, NULL, 0);
            check_region(r, loop, node->control->regions[1]);
            ir_close(r->b, NULL, 0);
        }
        if (!is_subscript(node) || is_made_in(body, node->operands[1]))
            continue;
        r->b->place = node->place;
        const bool is_simple = is_predictable(loop, node->operands[0]);
        made[node->id] =
            is_simple || (loop->detail.index == 1 && is_affine(body, node->operands[0], 0));
        if (made[node->id])
            (is_simple ? check_ends : check_progression)(r, loop, node);
    }
}

/* Where a loop's early checks are several, and all of its bare counter, one test clears them all.
 * Gives that test's opposite, or null. */
static ir_node *may_fail_early(ir_rewriter *r, const ir_node *loop) {
    ir_builder *b = r->b;
    const ir_region *body = ir_body(loop);
    ir_node *shortest = NULL;
    uint32_t count = 0;
    IR_EACH (node, body) {
        if (node->op == IR_IF && !is_made_in(body, node->operands[0]))
            return NULL;
        if (!is_subscript(node) || !is_affine(body, node->operands[0], 0))
            continue;
        if (node->operands[0] != body->arguments[0])
            return NULL;
        ir_node *extent = ir_mapped(r, node->operands[1]);
        shortest = count++ ? ir_binary(b, IR_MIN, shortest, extent) : extent;
    }
    if (count < 2)
        return NULL;
    return ir_binary(b, IR_OR, ir_with_int(b, IR_LT, ir_mapped(r, loop->operands[0]), 0),
                     ir_binary(b, IR_LT, shortest, ir_mapped(r, loop->operands[1])));
}

static bool visit_early(ir_rewriter *r, const ir_node *node) {
    bool *made = r->state;
    if (made[node->id])
        return ir_map(r, node,
                      ir_binary(r->b, IR_PROVEN, ir_mapped(r, node->operands[0]),
                                ir_mapped(r, node->operands[1])));
    if (!runs_whole(node))
        return false;
    ir_node *may_fail = may_fail_early(r, node);
    if (may_fail)
        ir_open_if(r->b, may_fail)->detail.kind = IR_FENCE;
    ir_open_if(r->b, has_iterations(r, node));
    check_region(r, node, ir_body(node));
    ir_close(r->b, NULL, 0);
    if (may_fail)
        ir_close(r->b, NULL, 0);
    r->b->place = node->place;
    return false;
}

ir_function *pass_check_early(const ir_function *source) {
    arena memory = {0};
    ir_function *result =
        ir_rewrite(source, visit_early, ARENA_ARRAY(&memory, bool, source->node_count));
    arena_release(&memory);
    return result;
}

/* ---- After the loop ---- */

typedef struct late_check {
    ir_node *worst;        /* the largest index so far */
    ir_node *reached;      /* for a check within a branch: 1 once control has been there */
    const ir_node *leader; /* the check of i, whose work serves this one of i + step too */
    int32_t room;          /* of a leader: the longest such step */
} late_check;

/* A loop within could run away on what a clamped subscript reads, a check could misreport, and a
 * store could spoil an element that was not meant. */
static bool needs_true_values(const ir_node *node) {
    if (node->op != IR_SUBSCRIPT)
        return ir_is_loop(node) || node->op == IR_ASSERT || node->op == IR_FAIL || ir_is_put(node);
    const ir_region *body = node->region;
    while (!ir_is_loop(body->owner))
        body = body->parent;
    return !is_subscript(node) || is_made_in(body, node->operands[1]);
}

/* Keeps the largest index in `worst`, and goes on with one that is inside. An empty array has one
 * element that may be read. */
static void clamp_for_now(ir_rewriter *r, const ir_node *check, const late_check *late) {
    ir_builder *b = r->b;
    ir_node *worst = late->worst;
    if (late->leader) {
        ir_map(r, check,
               ir_exact(b, IR_ADD, ir_mapped(r, late->leader),
                        ir_int(b, IR_I32, fail_step_of(check))));
        return;
    }
    ir_node *index = fail_unsigned(b, ir_mapped(r, check->operands[0]));
    ir_node *count = ir_with_int(b, IR_MAX, ir_mapped(r, check->operands[1]), 1);
    ir_node *last = fail_unsigned(b, ir_with_int(b, IR_SUB, count, 1 + late->room));
    ir_set(b, worst, ir_binary(b, IR_MAX, ir_get(b, worst), index));
    ir_map(r, check, ir_convert(b, IR_I32, ir_binary(b, IR_MIN, index, last)));
}

static const ir_node *find_leader(const late_check *all, const ir_node *check) {
    if (!check->no_wrap || !fail_step_of(check))
        return NULL;
    const ir_node *base = check->operands[0]->operands[0];
    for (const ir_node *node = check->region->first; node != check; node = node->next)
        if (node->op == IR_SUBSCRIPT && node->operands[0] == base &&
            node->operands[1] == check->operands[1] && !all[node->id].leader)
            return node;
    return NULL;
}

static void start_late(const ir_node *check, void *state) {
    ir_rewriter *r = state;
    late_check *late = (late_check *)r->state + check->id;
    if (check->op != IR_SUBSCRIPT)
        return;
    late->leader = find_leader(r->state, check);
    late_check *leading = late->leader ? (late_check *)r->state + late->leader->id : NULL;
    if (leading && fail_step_of(check) > leading->room)
        leading->room = fail_step_of(check);
    late->worst = leading ? leading->worst : ir_local(r->b, ir_scalar(IR_U32), 1, "largest_index");
    if (!ir_is_loop(check->region->owner))
        late->reached = ir_local(r->b, ir_scalar(IR_U32), 1, "checked");
}

static void end_late(const ir_node *check, void *state) {
    ir_rewriter *r = state;
    const late_check *late = (late_check *)r->state + check->id;
    if (check->op != IR_SUBSCRIPT)
        return;
    ir_node *index = ir_convert(r->b, IR_I32, ir_get(r->b, late->worst));
    index = ir_with_int(r->b, IR_ADD, index, late->leader ? fail_step_of(check) : 0);
    ir_node *extent = ir_mapped(r, check->operands[1]);
    ir_node *reached = late->reached ? ir_with_int(r->b, IR_NE, ir_get(r->b, late->reached), 0)
                                     : has_iterations(r, check->region->owner);
    fail_if(r->b, check, ir_binary(r->b, IR_AND, reached, fail_outside(r->b, index, extent)), index,
            extent);
}

static bool visit_late(ir_rewriter *r, const ir_node *node) {
    const late_check *late = (late_check *)r->state + node->id;
    if (late->reached)
        ir_set(r->b, late->reached, ir_with_int(r->b, IR_OR, ir_get(r->b, late->reached), 1));
    if (late->worst) {
        clamp_for_now(r, node, late);
        return true;
    }
    if (!runs_whole(node) || ir_contains(ir_body(node), needs_true_values))
        return false;
    ir_walk(ir_body(node), start_late, r);
    ir_copy_node(r, node);
    ir_walk(ir_body(node), end_late, r);
    return true;
}

ir_function *pass_check_late(const ir_function *source) {
    arena memory = {0};
    ir_function *result =
        ir_rewrite(source, visit_late, ARENA_ARRAY(&memory, late_check, source->node_count));
    arena_release(&memory);
    return result;
}

/* ---- Several at once ---- */

static const ir_node *end_of_failures(const ir_node *node, uint32_t *count) {
    for (; node && node->op == IR_FAIL; node = node->next)
        ++*count;
    return node;
}

/* Indices with one limit are compared by their maximum, since a device has few predicates. */
static ir_node *either(ir_builder *b, ir_node *x, ir_node *y) {
    const bool share_limit = x->op == IR_LE && y->op == IR_LE && x->operands[0] == y->operands[0] &&
                             ir_is_integer(x->operands[0]->type.kind);
    return share_limit ? ir_binary(b, IR_LE, x->operands[0],
                                   ir_binary(b, IR_MAX, x->operands[1], y->operands[1]))
                       : ir_binary(b, IR_OR, x, y);
}

static bool visit_together(ir_rewriter *r, const ir_node *node) {
    bool *done = r->state;
    uint32_t count = 0;
    if (done[node->id])
        return true;
    const ir_node *end = end_of_failures(node, &count);
    if (count < FEWEST_TOGETHER)
        return false;
    ir_node *any = ir_bool(r->b, false);
    ir_node *of_site = ir_mapped(r, node->operands[0]);
    for (const ir_node *fail = node; fail->next != end; fail = fail->next) {
        ir_node *next = ir_mapped(r, fail->next->operands[0]);
        const bool same = fail->next->site == fail->site;
        any = same ? any : either(r->b, any, of_site);
        of_site = same ? either(r->b, of_site, next) : next;
    }
    any = either(r->b, any, of_site);
    ir_open_if(r->b, any);
    for (const ir_node *fail = node; fail != end; fail = fail->next) {
        ir_copy_node(r, fail);
        done[fail->id] = true;
    }
    ir_close(r->b, NULL, 0);
    return true;
}

ir_function *pass_check_together(const ir_function *source) {
    arena memory = {0};
    ir_function *result =
        ir_rewrite(source, visit_together, ARENA_ARRAY(&memory, bool, source->node_count));
    arena_release(&memory);
    return result;
}
