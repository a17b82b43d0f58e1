/* Finds the loops that count up to a bound, whichever way they were written. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <stddef.h>

typedef struct counting {
    const ir_node *exit;
    const ir_node *rest; /* what else must hold for the loop to go on, or null */
    const ir_node *counter;
    const ir_node *bound;
    bool inclusive;
    int64_t step;
} counting;

/* Whether `smaller` is the loop's counter, and `larger` its bound. */
static bool match_sides(const ir_node *loop, const ir_node *smaller, const ir_node *larger,
                        counting *found) {
    const ir_region *body = ir_body(loop);
    if (smaller->op != IR_ARGUMENT || smaller->region != body || larger->region == body ||
        !ir_is_signed(smaller->type.kind))
        return false;
    const ir_node *next = body->yields[smaller->detail.index];
    if (next->op != IR_ADD || next->operands[0] != smaller || !ir_is_const(next->operands[1]))
        return false;
    found->counter = smaller;
    found->bound = larger;
    found->step = ir_const_int(next->operands[1]);
    return found->step > 0 && found->step <= UINT16_MAX;
}

static bool is_ordering(const ir_node *node) {
    return node->op == IR_LT || node->op == IR_LE;
}

static bool match_condition(const ir_node *loop, const ir_node *leave, counting *found) {
    if (is_ordering(leave)) {
        found->inclusive = leave->op == IR_LT;
        return match_sides(loop, leave->operands[1], leave->operands[0], found);
    }
    if (leave->op != IR_NOT || leave->operands[0]->op != IR_AND)
        return false;
    for (uint32_t i = 0; i < 2; i++) {
        const ir_node *stay = leave->operands[0]->operands[i];
        found->rest = leave->operands[0]->operands[1 - i];
        found->inclusive = stay->op == IR_LE;
        if (is_ordering(stay) && match_sides(loop, stay->operands[0], stay->operands[1], found))
            return true;
    }
    return false;
}

/* A FOR that runs out gives its carried values as they are. */
static bool leaves_carried(const ir_node *loop, const ir_node *exit) {
    const ir_region *body = ir_body(loop);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        const ir_node *result = exit->operands[1 + i];
        if (result != body->arguments[i] &&
            (result != loop->operands[i] || result != body->yields[i]))
            return false;
    }
    return true;
}

/* The largest bound that the counter can pass without wrapping. */
static int64_t largest_bound(const counting *c) {
    const int64_t largest = c->counter->type.kind == IR_I32 ? INT32_MAX : INT64_MAX;
    return largest - c->step + (c->inclusive ? 0 : 1);
}

/* A counter that wraps by a power of two never passes its bound. So with no other way out, cutting
 * the bound down changes only a loop that would not end. */
static bool keeps_meaning(const ir_node *loop, const counting *c) {
    if (c->step == 1 && !c->inclusive)
        return true;
    if (ir_is_const(c->bound))
        return ir_const_int(c->bound) <= largest_bound(c);
    return (c->step & (c->step - 1)) == 0 && !c->rest && ir_exit_count(loop) == 1;
}

static bool match(const ir_node *loop, counting *found) {
    const ir_node *exit = ir_body(loop)->first;
    while (exit && ir_is_pure(exit))
        exit = exit->next;
    found->exit = exit;
    return exit && exit->op == IR_EXIT && match_condition(loop, exit->operands[0], found) &&
           leaves_carried(loop, exit) && keeps_meaning(loop, found);
}

static ir_node *stop_of(ir_rewriter *r, const counting *c) {
    ir_node *bound = ir_mapped(r, c->bound);
    if (c->step == 1 && !c->inclusive)
        return bound;
    bound = ir_with_int(r->b, IR_MIN, bound, largest_bound(c));
    return ir_exact(r->b, IR_ADD, bound, ir_int(r->b, bound->type.kind, c->inclusive));
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    counting c = {0};
    if (node->op != IR_LOOP || !match(node, &c))
        return false;
    const ir_region *body = ir_body(node);
    const uint32_t count = body->argument_count;
    ir_node **initials = ir_mapped_list(r, node->operands, count);
    ir_open_for(r->b, initials[c.counter->detail.index], stop_of(r, &c), (uint32_t)c.step, initials,
                count);
    ir_map_list(r, body->arguments, r->b->region->arguments + 1, count);
    ir_map(r, c.counter, r->b->region->arguments[0]);
    IR_EACH (inner, body) {
        if (inner != c.exit)
            ir_rewrite_node(r, inner);
        else if (c.rest)
            ir_exit(r->b, ir_unary(r->b, IR_NOT, ir_mapped(r, c.rest)),
                    ir_mapped_list(r, inner->operands + 1, count), count);
    }
    const ir_node *loop = ir_close(r->b, ir_mapped_list(r, body->yields, count), count);
    ir_map_list(r, node->control->results, loop->control->results, count);
    return true;
}

ir_function *pass_count(const ir_function *source) {
    return ir_rewrite(source, visit, NULL);
}
