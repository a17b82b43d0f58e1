/* Writes out loops whose course is known when compiling. */
#include "ir/arith.h"
#include "ir/remarks.h"
#include "ir/rewrite.h"
#include "passes/bounds.h"
#include "passes/passes.h"
#include "passes/trips.h"
#include "passes/weight.h"

#include <stddef.h>

enum { MOST_TRIPS = 32, BUDGET = 700, MOST_EXITS = 16 };

/* An estimate counts all the arithmetic on counters, and both sides of the tests on them. */
enum { HOPEFUL_BUDGET = 16000, HOPEFUL_WEIGHT = 2400 };

typedef struct unroller {
    const bounds *all;
    uint64_t budget;
} unroller;

static uint64_t trips_between(const ir_node *loop, int64_t start, int64_t stop) {
    return stop <= start ? 0 : ((uint64_t)stop - (uint64_t)start - 1) / loop->detail.index + 1;
}

/* The iterations of a FOR whose bounds have turned out constant, or more than MOST_TRIPS. */
static uint64_t trips_of(ir_rewriter *r, const ir_node *loop) {
    ir_node **limits = ir_mapped_list(r, loop->operands, 2);
    return ir_is_const(limits[0]) && ir_is_const(limits[1]) && !ir_exit_count(loop)
               ? trips_between(loop, ir_const_int(limits[0]), ir_const_int(limits[1]))
               : UINT64_MAX;
}

/* The most that a node can weigh with every loop in it written out, or more than the budget. */
static uint64_t unrolled_weight(const unroller *u, const ir_node *node) {
    const bounds *all = u->all;
    uint64_t trips = node->op == IR_LOOP ? trips_by_trial(node, MOST_TRIPS) : 1;
    if (node->op == IR_FOR)
        trips = ir_exit_count(node) ? UINT64_MAX
                                    : trips_between(node, bounds_of(all, node->operands[0]).lo,
                                                    bounds_of(all, node->operands[1]).hi);
    uint64_t total = node->op == IR_GET || node->op == IR_SET ? 0 : weight_of(node);
    if (trips > MOST_TRIPS)
        return u->budget + 1;
    for (uint32_t i = 0; node->control && i < node->control->region_count; i++)
        for (const ir_node *inner = node->control->regions[i]->first; inner && total <= u->budget;
             inner = inner->next)
            total += trips * unrolled_weight(u, inner);
    return total;
}

static void explain(const ir_node *loop) {
    remarks_say(loop->place, REMARK_UNROLLED, NULL,
                "the loop is short and its length is known, so it is written out");
}

static void unroll(ir_rewriter *r, const ir_node *loop) {
    explain(loop);
    const ir_region *body = ir_body(loop);
    const uint32_t count = body->yield_count;
    const uint64_t trips = trips_of(r, loop);
    ir_node **carried = ir_mapped_list(r, loop->operands + 2, count);
    for (uint64_t trip = 0; trip < trips; trip++) {
        ir_map(r, body->arguments[0],
               ir_with_int(r->b, IR_ADD, ir_mapped(r, loop->operands[0]),
                           (int64_t)(trip * loop->detail.index)));
        ir_map_list(r, body->arguments + 1, carried, count);
        carried = ir_rewrite_region(r, body);
    }
    ir_map_list(r, loop->control->results, carried, count);
}

/* The last iteration runs as far as the exit. */
static void unroll_to_exit(ir_rewriter *r, const ir_node *loop, uint64_t trips) {
    explain(loop);
    const ir_region *body = ir_body(loop);
    const uint32_t count = loop->operand_count;
    ir_node *const *sources = loop->operands;
    for (uint64_t trip = 0;; trip++, sources = body->yields) {
        ir_map_list(r, body->arguments, ir_mapped_list(r, sources, count), count);
        IR_EACH (node, body) {
            if (node->op != IR_EXIT) {
                ir_rewrite_node(r, node);
            } else if (trip == trips) {
                ir_map_list(r, loop->control->results, ir_mapped_list(r, node->operands + 1, count),
                            count);
                return;
            }
        }
    }
}

static bool always_exits(const ir_node *node) {
    return node->op == IR_EXIT && ir_is_const(node->operands[0]) && node->operands[0]->detail.bits;
}

static bool never_repeats(const ir_node *loop) {
    if (loop->op != IR_LOOP || ir_exit_count(loop) > MOST_EXITS)
        return false;
    IR_EACH (node, ir_body(loop))
        if (always_exits(node))
            return true;
    return false;
}

/* Each exit becomes an IF that holds the rest of the body. Returns the loop's results. */
static ir_node **run_once(ir_rewriter *r, const ir_node *node) {
    for (; node->op != IR_EXIT; node = node->next)
        ir_rewrite_node(r, node);
    const uint32_t count = node->operand_count - 1;
    ir_node **results = ir_mapped_list(r, node->operands + 1, count);
    if (always_exits(node))
        return results;
    ir_open_if(r->b, ir_unary(r->b, IR_NOT, ir_mapped(r, node->operands[0])));
    ir_else(r->b, run_once(r, node->next), count);
    return ir_close_if(r->b, results, count);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const unroller *u = r->state;
    if (node->op == IR_FOR && trips_of(r, node) <= MOST_TRIPS &&
        (trips_of(r, node) <= 1 || unrolled_weight(u, node) <= u->budget)) {
        unroll(r, node);
        return true;
    }
    if (!never_repeats(node)) {
        const bool is_short = node->op == IR_LOOP && unrolled_weight(u, node) <= u->budget;
        if (is_short)
            unroll_to_exit(r, node, trips_by_trial(node, MOST_TRIPS));
        return is_short;
    }
    const uint32_t count = node->operand_count;
    ir_map_list(r, ir_body(node)->arguments, ir_mapped_list(r, node->operands, count), count);
    ir_map_list(r, node->control->results, run_once(r, ir_body(node)->first), count);
    return true;
}

static ir_function *unroll_within(const ir_function *source, uint64_t budget) {
    arena memory = {0};
    ir_function *result =
        ir_rewrite(source, visit, &(unroller){bounds_analyse(source, NULL, &memory), budget});
    arena_release(&memory);
    return result;
}

ir_function *pass_unroll(const ir_function *source) {
    return unroll_within(source, BUDGET);
}

static const ir_place *first_place(const ir_function *code) {
    IR_EACH (node, code->body)
        if (node->place)
            return node->place;
    return NULL;
}

ir_function *pass_unroll_arrays(const ir_function *source) {
    const ir_place *place = first_place(source);
    const uint32_t checkpoint = remarks_checkpoint(place);
    ir_function *unrolled = unroll_within(source, HOPEFUL_BUDGET);
    ir_function *promoted = pass_promote(unrolled);
    ir_function *result = pass_dead(promoted);
    ir_function_free(unrolled);
    ir_function_free(promoted);
    if (!ir_has(result->body, IR_LOCAL) && weight_of_region(result->body) <= HOPEFUL_WEIGHT)
        return result;
    ir_function_free(result);
    remarks_take_back(place, checkpoint);
    return ir_rewrite(source, NULL, NULL);
}
