/* Users handle the edges of a domain by hand, with tests, min and max, or remainders. Away from the
 * edges all of those go one way, and this pass takes that way for granted.
 *
 * Which way is a guess from the form of the bound. A wrong guess costs only speed: the test of the
 * box then leaves little to the interior. */
#include "ir/arith.h"
#include "ir/remarks.h"
#include "passes/launch.h"
#include "passes/range.h"

#include <stddef.h>

enum { WIDEST_EDGE = 64, DEEPEST_SUM = 4 };

typedef enum outcome {
    UNKNOWN,
    IS_FALSE,
    IS_TRUE,
    FIRST_OPERAND,
    SECOND_OPERAND,
    DIFFERENCE
} outcome;

typedef struct guesser {
    range_analysis ranges;
    ir_node *fits;
    uint8_t *outcomes; /* by id */
} guesser;

/* Whether a value goes up by one along one axis, and follows from nothing in memory. */
static bool is_position(guesser *g, const ir_node *node) {
    const range known = range_of(&g->ranges, node);
    const depend_set axes = known.sources & DEPEND_AXES;
    return known.lo && axes && !(axes & (axes - 1)) && !(known.sources & DEPEND_DATA) &&
           depend_steps_by_one(g->ranges.sets, node, axes);
}

static bool is_shifted(const ir_node *position) {
    return position->op != IR_CONVERT;
}

static bool is_near_start(const ir_node *bound) {
    return ir_is_const(bound) && ir_const_int(bound) >= -WIDEST_EDGE &&
           ir_const_int(bound) <= WIDEST_EDGE;
}

/* An extent, or a scalar that something is taken from or that a neighbour is held against. */
static bool is_near_end(const ir_node *bound, const ir_node *position) {
    bool reduced = false;
    for (uint32_t depth = 0; depth < DEEPEST_SUM; depth++) {
        if (bound->op == IR_INPUT)
            return bound->detail.kind != IR_INPUT_VALUE || reduced || is_shifted(position);
        if (bound->op != IR_CONVERT && bound->op != IR_SUB &&
            (bound->op != IR_ADD || !is_near_start(bound->operands[1])))
            return false;
        reduced |= bound->op != IR_CONVERT;
        bound = bound->operands[0];
    }
    return false;
}

static void require(guesser *g, ir_op op, ir_node *x, ir_node *y) {
    g->fits = ir_binary(&g->ranges.b, IR_AND, g->fits, ir_binary(&g->ranges.b, op, x, y));
}

/* Keeps the position, operand `side`, above or below the other; `touching` lets them be equal. */
static void keep_apart(guesser *g, const ir_node *node, uint32_t side, bool above, bool touching) {
    const range position = range_of(&g->ranges, node->operands[side]);
    const range bound = range_of(&g->ranges, node->operands[1 - side]);
    require(g, IR_AND, position.valid, bound.valid);
    require(g, touching ? IR_LE : IR_LT, above ? bound.lo : position.hi,
            above ? position.lo : bound.lo);
}

static outcome guess_comparison(guesser *g, const ir_node *node, uint32_t side, bool above) {
    const bool first_is_less = above == (side == 1);
    const bool holds = node->op == IR_EQ ? false : node->op == IR_NE || first_is_less;
    keep_apart(g, node, side, above, node->op == (first_is_less ? IR_LE : IR_LT));
    return holds ? IS_TRUE : IS_FALSE;
}

static bool adds(const ir_node *sum, const ir_node *term, uint32_t depth) {
    if (sum == term)
        return true;
    return depth < DEEPEST_SUM && (sum->op == IR_ADD || sum->op == IR_SUB) &&
           (adds(sum->operands[0], term, depth + 1) ||
            (sum->op == IR_ADD && adds(sum->operands[1], term, depth + 1)));
}

/* (x + 1) % n is x + 1, and (x - 1 + n) % n is x - 1. */
static outcome guess_remainder(guesser *g, const ir_node *node) {
    ir_builder *b = &g->ranges.b;
    const range position = range_of(&g->ranges, node->operands[0]);
    const range period = range_of(&g->ranges, node->operands[1]);
    const bool lifted = adds(node->operands[0], node->operands[1], 0);
    ir_node *lowest = lifted ? period.lo : ir_int(b, IR_I64, 0);
    require(g, IR_AND, position.valid, period.valid);
    require(g, IR_LE, lowest, position.lo);
    require(g, IR_LT, position.hi, ir_binary(b, IR_ADD, lowest, period.lo));
    return lifted ? DIFFERENCE : FIRST_OPERAND;
}

static outcome guess(guesser *g, const ir_node *node, uint32_t side) {
    const ir_node *position = node->operands[side];
    const ir_node *bound = node->operands[1 - side];
    if (!is_position(g, position) || !range_value(&g->ranges, bound))
        return UNKNOWN;
    const bool above = is_near_start(bound);
    if (!above && !is_near_end(bound, position))
        return UNKNOWN;
    if (node->op == IR_REM)
        return side == 0 && !above && is_shifted(position) ? guess_remainder(g, node) : UNKNOWN;
    if (node->op != IR_MIN && node->op != IR_MAX)
        return guess_comparison(g, node, side, above);
    if (above != (node->op == IR_MAX))
        return UNKNOWN;
    keep_apart(g, node, side, above, true);
    return side ? SECOND_OPERAND : FIRST_OPERAND;
}

static void consider(const ir_node *node, void *state) {
    guesser *g = state;
    const bool applies = (node->op >= IR_EQ && node->op <= IR_LE) || node->op == IR_MIN ||
                         node->op == IR_MAX || node->op == IR_REM;
    if (!applies || !ir_is_integer(node->operands[0]->type.kind) ||
        ir_kind_size(node->operands[0]->type.kind) != 4)
        return;
    for (uint32_t side = 0; side < 2 && g->outcomes[node->id] == UNKNOWN; side++)
        g->outcomes[node->id] = (uint8_t)guess(g, node, side);
    /* What is built on this, like the second half of a clamp, may then be guessed too. */
    if (g->outcomes[node->id] == FIRST_OPERAND || g->outcomes[node->id] == SECOND_OPERAND)
        g->ranges.ranges[node->id] =
            range_of(&g->ranges, node->operands[g->outcomes[node->id] - FIRST_OPERAND]);
}

static bool apply(ir_rewriter *r, const ir_node *node) {
    const guesser *g = r->state;
    const outcome known = g->outcomes[node->id];
    if (known == UNKNOWN)
        return false;
    remarks_say(node->place, REMARK_BORDER, NULL,
                "this looks like care for an edge, so the interior goes without it");
    ir_node **x = ir_mapped_list(r, node->operands, 2);
    if (known == DIFFERENCE)
        return ir_map(r, node, ir_binary(r->b, IR_SUB, x[0], x[1]));
    return ir_map(r, node,
                  known >= FIRST_OPERAND ? x[known - FIRST_OPERAND]
                                         : ir_bool(r->b, known == IS_TRUE));
}

launch_split launch_typical(const ir_function *source) {
    guesser g;
    range_start(&g.ranges, source, false);
    g.outcomes = ARENA_ARRAY(&g.ranges.host.scratch, uint8_t, source->node_count);
    g.fits = ir_bool(&g.ranges.b, true);
    ir_walk(source->body, consider, &g);
    ir_function *kernel = ir_rewrite(source, apply, &g);
    return (launch_split){range_finish(&g.ranges, g.fits), kernel};
}
