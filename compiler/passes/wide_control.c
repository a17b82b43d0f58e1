/* Control flow across lanes. What all lanes decide alike stays a branch; the rest runs under masks.
 *
 * Inactive lanes go on computing, and what they make is never used. No region is entered with no
 * lane active, so scalar work inside one is as safe as it was. */
#include "passes/tile.h"
#include "passes/weight.h"
#include "passes/wide.h"

#include <stddef.h>

/* Masks cost a heavier loop too little to pay for a second copy of it. */
enum { HEAVIEST_COMMON_PART = 64 };

struct wide_loop {
    wide_variable *carried;
    wide_variable *results; /* the same variables, unless lanes leave at different times */
    wide_variable active;   /* has no locals unless they do */
};

static wide_variable *declare_all(vectorizer *v, ir_node *const *old, uint32_t count) {
    wide_variable *variables = ARENA_ARRAY(&v->memory, wide_variable, count);
    for (uint32_t i = 0; i < count; i++)
        variables[i] = wide_declare(v, old[i]->type.kind, wide_varies(v, old[i]), old[i]->name);
    return variables;
}

static void set_all(vectorizer *v, const wide_variable *variables, ir_node *const *old,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        wide_set(v, variables[i], wide_of(v, old[i]));
}

static void map_all(vectorizer *v, ir_node *const *old, const wide_variable *variables,
                    uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        wide_map(v, old[i], wide_get(v, variables[i]));
}

static void rewrite_nodes(vectorizer *v, const ir_region *region) {
    IR_EACH (node, region)
        ir_rewrite_node(v->r, node);
}

/* ---- Branches ---- */

static ir_node *any_takes(vectorizer *v, const ir_region *side) {
    const ir_node *branch = side->owner;
    ir_node *any = wide_any(v, v->mask);
    const bool seldom = branch->operands[0]->op == IR_SELDOM && side == branch->control->regions[0];
    return seldom ? ir_unary(v->b, IR_SELDOM, any) : any;
}

/* Runs one side for the lanes of `taken`. The first side to run may set every lane. */
static void run_side(vectorizer *v, const ir_region *side, wide taken, const wide_variable *results,
                     bool first) {
    const wide outer = v->mask;
    v->mask = wide_binary(v, IR_AND, outer, taken);
    if (side->first)
        ir_open_if(v->b, any_takes(v, side));
    rewrite_nodes(v, side);
    for (uint32_t i = 0; i < side->yield_count; i++) {
        const wide value = wide_of(v, side->yields[i]);
        wide_set(v, results[i],
                 first ? value : wide_select(v, taken, value, wide_get(v, results[i])));
    }
    if (side->first)
        ir_close(v->b, NULL, 0);
    v->mask = outer;
}

void wide_if(vectorizer *v, const ir_node *node) {
    const ir_control *old = node->control;
    const wide_variable *results = declare_all(v, old->results, old->result_count);
    if (wide_varies(v, node)) {
        const wide condition = wide_of(v, node->operands[0]);
        const wide taken[] = {condition, wide_not(v, condition)};
        const uint32_t first = old->regions[1]->first ? 0 : 1;
        run_side(v, old->regions[first], taken[first], results, true);
        run_side(v, old->regions[1 - first], taken[1 - first], results, false);
    } else {
        ir_reopen_if(v->r, node);
        for (uint32_t i = 0; i < 2; i++) {
            if (i)
                ir_else(v->b, NULL, 0);
            rewrite_nodes(v, old->regions[i]);
            set_all(v, results, old->regions[i]->yields, old->result_count);
        }
        ir_close(v->b, NULL, 0);
    }
    map_all(v, old->results, results, old->result_count);
}

/* ---- Loops ---- */

/* Every active lane takes the results: those that stay will take newer ones later. */
static void leave(vectorizer *v, wide leaving, ir_node *const *results, uint32_t count) {
    const struct wide_loop *loop = v->loop;
    for (uint32_t i = 0; i < count; i++)
        wide_set_active(v, loop->results[i], wide_of(v, results[i]));
    v->mask = wide_binary(v, IR_AND, v->mask, wide_not(v, leaving));
    wide_set(v, loop->active, v->mask);
    ir_exit(v->b, leaving.base ? leaving.base : ir_unary(v->b, IR_NOT, wide_any(v, v->mask)), NULL,
            0);
}

void wide_exit(vectorizer *v, const ir_node *node) {
    const wide leaving = wide_of(v, node->operands[0]);
    if (v->loop->active.locals) {
        leave(v, leaving, node->operands + 1, node->operand_count - 1);
        return;
    }
    set_all(v, v->loop->results, node->operands + 1, node->operand_count - 1);
    ir_exit(v->b, leaving.base, NULL, 0);
}

static bool has_common_bounds(const vectorizer *v, const ir_node *loop) {
    return loop->op == IR_FOR && !wide_varies(v, loop->operands[0]) &&
           !wide_varies(v, loop->operands[1]);
}

/* The lanes count together from their own starts, which keeps a linear start linear. */
static void count_apart(vectorizer *v, const ir_node *loop, ir_node *distance) {
    const ir_region *body = ir_body(loop);
    ir_node *now = ir_get(v->b, distance);
    const wide counter = wide_binary(v, IR_ADD, wide_of(v, loop->operands[0]), wide_uniform(now));
    wide_map(v, body->arguments[0], counter);
    leave(v, wide_not(v, wide_binary(v, IR_LT, counter, wide_of(v, loop->operands[1]))),
          body->arguments + 1, body->yield_count);
    ir_set(v->b, distance, ir_with_int(v->b, IR_ADD, now, loop->detail.index));
}

/* The least of a linear value over the lanes, or with a sign of -1 the greatest, as an i64. It
 * makes `is_sound` false if a lane has wrapped. */
static ir_node *extreme_of(vectorizer *v, wide value, int64_t sign, ir_node **is_sound) {
    ir_builder *b = v->b;
    ir_node *first = ir_convert(b, IR_I64, value.base);
    ir_node *last = ir_with_int(b, IR_ADD, first, value.stride * (v->width - 1));
    ir_node *fits = ir_binary(b, IR_EQ, last, ir_convert(b, IR_I64, ir_convert(b, IR_I32, last)));
    *is_sound = ir_binary(b, IR_AND, *is_sound, fits);
    return value.stride * sign < 0 ? last : first;
}

static bool has_common_part(vectorizer *v, const ir_node *loop) {
    return loop->detail.index == 1 && loop->operands[0]->type.kind == IR_I32 &&
           wide_of(v, loop->operands[0]).base && wide_of(v, loop->operands[1]).base &&
           !ir_exit_count(loop) && !ir_contains(ir_body(loop), ir_is_loop) &&
           weight_of_region(ir_body(loop)) <= HEAVIEST_COMMON_PART;
}

/* Where the bounds follow the position, as in a loop over pairs, no lane leaves before the last few
 * iterations. Runs the others without masks of their own, and gives their number. */
static ir_node *run_common_part(vectorizer *v, const ir_node *loop) {
    ir_builder *b = v->b;
    const ir_region *body = ir_body(loop);
    const wide start = wide_of(v, loop->operands[0]);
    ir_node *is_sound = ir_bool(b, true);
    ir_node *earliest_stop = extreme_of(v, wide_of(v, loop->operands[1]), 1, &is_sound);
    ir_node *trips = ir_exact(b, IR_SUB, earliest_stop, extreme_of(v, start, -1, &is_sound));
    trips = ir_with_int(b, IR_MIN, ir_with_int(b, IR_MAX, trips, 0), INT32_MAX);
    ir_node *zero = ir_int(b, IR_I32, 0);
    trips = ir_select(b, is_sound, ir_convert(b, IR_I32, trips), zero);
    ir_node *distance = tile_open_loop(b, zero, trips, 1, "common");
    wide_map(v, body->arguments[0], wide_binary(v, IR_ADD, start, wide_uniform(distance)));
    map_all(v, body->arguments + 1, v->loop->carried, body->yield_count);
    rewrite_nodes(v, body);
    set_all(v, v->loop->carried, body->yields, body->yield_count);
    ir_close(b, NULL, 0);
    return trips;
}

static void run_loop(vectorizer *v, const ir_node *node) {
    const ir_region *body = ir_body(node);
    const struct wide_loop *loop = v->loop;
    ir_node *distance = NULL;
    if (node->op == IR_FOR && !has_common_bounds(v, node)) {
        distance = ir_local(v->b, node->operands[0]->type, 1, "distance");
        if (has_common_part(v, node))
            ir_set(v->b, distance, run_common_part(v, node));
        ir_open_loop(v->b, NULL, 0);
    } else {
        ir_reopen_loop(v->r, node, NULL, 0);
    }
    if (loop->active.locals)
        v->mask = wide_get(v, loop->active);
    map_all(v, body->arguments + ir_first_carried(node), loop->carried, body->yield_count);
    if (distance)
        count_apart(v, node, distance);
    rewrite_nodes(v, body);
    set_all(v, loop->carried, body->yields, body->yield_count);
    ir_close(v->b, NULL, 0);
}

void wide_loop(vectorizer *v, const ir_node *node) {
    const uint32_t count = node->control->result_count;
    const wide outer_mask = v->mask;
    struct wide_loop *outer = v->loop;
    struct wide_loop loop = {0};
    loop.results = loop.carried =
        declare_all(v, ir_body(node)->arguments + ir_first_carried(node), count);
    set_all(v, loop.carried, node->operands + ir_first_initial(node), count);
    if (wide_varies(v, node)) {
        loop.results = declare_all(v, node->control->results, count);
        loop.active = wide_declare(v, IR_BOOL, true, "active");
        wide_set(v, loop.active, v->mask);
    }
    v->loop = &loop;
    run_loop(v, node);
    if (loop.active.locals && has_common_bounds(v, node)) {
        v->mask = wide_get(v, loop.active); /* the lanes that ran to the end */
        for (uint32_t i = 0; i < count; i++)
            wide_set_active(v, loop.results[i], wide_get(v, loop.carried[i]));
    }
    v->loop = outer;
    v->mask = outer_mask;
    map_all(v, node->control->results, loop.results, count);
}
