/* Finds the loops that count to a bound, whichever way they were written: up or down, in signed or
 * unsigned integers, or in floats as Brook's kernels do. Each becomes a FOR that counts up. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <math.h>
#include <stddef.h>

enum { LARGEST_STEP = 1 << 16, LARGEST_EXACT_FLOAT = 1 << 24, MOST_TESTS = 4 };

typedef struct counting {
    const ir_node *exit;
    const ir_node *test; /* the counter's, where more must hold for the loop to go on; or null */
    const ir_node *counter;
    const ir_node *start;
    const ir_node *bound;
    bool inclusive;
    bool down;
    int64_t step; /* its size */
} counting;

/* The value of a constant that is a small whole number, else 0. */
static int64_t whole_number(const ir_node *node) {
    if (!ir_is_const(node))
        return 0;
    const double value =
        ir_is_real(node->type.kind) ? ir_const_real(node) : (double)ir_const_int(node);
    return value == floor(value) && fabs(value) <= LARGEST_STEP ? (int64_t)value : 0;
}

/* What a carried value gains in each iteration, if that is made outside the loop; else null. */
static const ir_node *increment_of(const ir_node *carried) {
    const ir_node *next = carried->region->yields[carried->detail.index];
    return next->op == IR_ADD && next->operands[0] == carried &&
                   next->operands[1]->region != carried->region
               ? next->operands[1]
               : NULL;
}

/* Whether the loop goes on while `smaller` is below `larger`, of which one is its counter. */
static bool match_sides(const ir_node *loop, const ir_node *smaller, const ir_node *larger,
                        counting *found) {
    found->down = smaller->region != ir_body(loop);
    found->counter = found->down ? larger : smaller;
    found->bound = found->down ? smaller : larger;
    if (found->counter->op != IR_ARGUMENT || found->counter->region != ir_body(loop) ||
        found->bound->region == ir_body(loop) || !increment_of(found->counter))
        return false;
    found->start = loop->operands[found->counter->detail.index];
    found->step = whole_number(increment_of(found->counter)) * (found->down ? -1 : 1);
    return found->step > 0;
}

static bool match_staying(const ir_node *loop, const ir_node *stay, counting *found) {
    found->inclusive = stay->op == IR_LE;
    return (stay->op == IR_LT || stay->op == IR_LE) &&
           match_sides(loop, stay->operands[0], stay->operands[1], found);
}

/* The first operand of a && that does not always evaluate its second; else null. */
static const ir_node *guard_of(const ir_node *condition) {
    const ir_node *branch = condition->op == IR_RESULT ? condition->operands[0] : NULL;
    if (!branch || branch->op != IR_IF)
        return NULL;
    const ir_node *otherwise = branch->control->regions[1]->yields[condition->detail.index];
    return otherwise == branch->operands[0] || (ir_is_const(otherwise) && !otherwise->detail.bits)
               ? branch->operands[0]
               : NULL;
}

/* Finds the counter's test among those that must all hold. */
static bool match_among(const ir_node *loop, const ir_node *stay, uint32_t depth, counting *found) {
    found->test = stay;
    if (match_staying(loop, stay, found))
        return true;
    for (uint32_t i = 0; depth > 0 && stay->op == IR_AND && i < 2; i++)
        if (match_among(loop, stay->operands[i], depth - 1, found))
            return true;
    return depth > 0 && guard_of(stay) && match_among(loop, guard_of(stay), depth - 1, found);
}

static bool implies(const ir_node *condition, const ir_node *test, uint32_t depth) {
    for (uint32_t i = 0; depth > 0 && condition->op == IR_AND && i < 2; i++)
        if (implies(condition->operands[i], test, depth - 1))
            return true;
    return condition == test ||
           (depth > 0 && guard_of(condition) && implies(guard_of(condition), test, depth - 1));
}

/* Whether nothing happens on the way to the exit once the counter has run out. */
static bool is_idle_at_end(const ir_node *loop, const counting *c) {
    for (const ir_node *node = ir_body(loop)->first; node != c->exit; node = node->next)
        if (!ir_is_pure(node) && !(node->op == IR_IF && !node->control->regions[1]->first &&
                                   implies(node->operands[0], c->test, MOST_TESTS)))
            return false;
    return true;
}

static bool match_condition(const ir_node *loop, const ir_node *leave, counting *found) {
    if (leave->op == IR_LT || leave->op == IR_LE) {
        found->inclusive = leave->op == IR_LT;
        return !ir_is_real(leave->operands[0]->type.kind) &&
               match_sides(loop, leave->operands[1], leave->operands[0], found);
    }
    if (leave->op != IR_NOT)
        return false;
    return match_staying(loop, leave->operands[0], found) ||
           match_among(loop, leave->operands[0], MOST_TESTS, found);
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

static ir_kind counting_kind(const counting *c) {
    return c->counter->type.kind == IR_I64 ? IR_I64 : IR_I32;
}

/* The largest bound that the counter can pass without wrapping or rounding. */
static int64_t largest_bound(const counting *c) {
    const ir_kind kind = c->counter->type.kind;
    const int64_t largest = kind == IR_F32   ? LARGEST_EXACT_FLOAT
                            : kind == IR_I64 ? INT64_MAX
                                             : INT32_MAX;
    return largest - c->step + (c->inclusive ? 0 : 1);
}

static bool is_extent(const ir_node *node) {
    while (node->op == IR_CONVERT && ir_is_integer(node->operands[0]->type.kind))
        node = node->operands[0];
    return node->op == IR_INPUT && node->detail.kind != IR_INPUT_VALUE;
}

/* A counter that wraps by a power of two never passes its bound, nor does a float that has stopped
 * growing by ones. So with no other way out, cutting the bound down changes only a loop that would
 * not end. */
static bool keeps_meaning(const ir_node *loop, const counting *c) {
    const ir_kind kind = c->counter->type.kind;
    const bool only_way_out = !c->test && ir_exit_count(loop) == 1;
    const bool small_start =
        ir_is_const(c->start) && (c->start->detail.bits == 0 || whole_number(c->start));
    const bool small_bound =
        ir_is_const(c->bound) && (c->bound->detail.bits == 0 || whole_number(c->bound));
    if (kind == IR_F32)
        return !c->down && small_start && (small_bound || (only_way_out && c->step == 1));
    if (kind == IR_U32)
        return !c->down && small_start &&
               (small_bound || (is_extent(c->bound) && c->step == 1 && !c->inclusive));
    return ir_is_signed(kind) && (small_bound || (c->step == 1 && !c->inclusive) ||
                                  (only_way_out && (c->step & (c->step - 1)) == 0));
}

static bool match(const ir_node *loop, counting *found) {
    const ir_node *exit = ir_body(loop)->first;
    while (exit && exit->op != IR_EXIT)
        exit = exit->next;
    found->exit = exit;
    return exit && match_condition(loop, exit->operands[0], found) && is_idle_at_end(loop, found) &&
           leaves_carried(loop, exit) && keeps_meaning(loop, found);
}

/* Between a loop's own counter and the FOR's, either way. -1 - i goes up as i goes down, and cannot
 * wrap. */
static ir_node *translated(ir_builder *b, const counting *c, ir_kind kind, ir_node *value) {
    return c->down ? ir_exact(b, IR_SUB, ir_int(b, kind, -1), value) : ir_convert(b, kind, value);
}

static ir_node *stop_of(ir_rewriter *r, const counting *c) {
    ir_builder *b = r->b;
    const ir_kind kind = counting_kind(c);
    ir_node *bound = ir_mapped(r, c->bound);
    if (ir_is_real(bound->type.kind)) {
        /* This makes NaN, which ends the loop at once, the lowest bound. */
        bound = ir_binary(b, IR_GREATER, bound, ir_int(b, IR_F32, -LARGEST_EXACT_FLOAT));
        bound = ir_unary(b, c->inclusive ? IR_FLOOR : IR_CEIL, bound);
    }
    bound = translated(b, c, kind, bound);
    bound = largest_bound(c) == (kind == IR_I32 ? INT32_MAX : INT64_MAX)
                ? bound
                : ir_with_int(b, IR_MIN, bound, largest_bound(c));
    return ir_exact(b, IR_ADD, bound, ir_int(b, kind, c->inclusive));
}

/* An index that moves along with the counter is worked out from it, so that analyses can follow. */
static void follow_counter(ir_rewriter *r, const ir_node *loop, const counting *c) {
    ir_builder *b = r->b;
    const uint32_t *uses = r->state;
    const ir_region *body = ir_body(loop);
    for (uint32_t i = 0; i < body->argument_count; i++) {
        const ir_node *carried = body->arguments[i];
        const bool is_only_summed = uses[carried->id] <= 2 && uses[body->yields[i]->id] == 1;
        if (c->step != 1 || carried->type.kind != counting_kind(c) || !increment_of(carried) ||
            is_only_summed)
            continue;
        ir_node *trips =
            ir_binary(b, IR_SUB, b->region->arguments[0], b->region->owner->operands[0]);
        ir_node *gain = ir_binary(b, IR_MUL, trips, ir_mapped(r, increment_of(carried)));
        ir_map(r, carried, ir_binary(b, IR_ADD, ir_mapped(r, loop->operands[i]), gain));
    }
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    counting c = {0};
    if (node->op != IR_LOOP || !match(node, &c))
        return false;
    const ir_region *body = ir_body(node);
    const uint32_t count = body->argument_count;
    ir_node *start = translated(r->b, &c, counting_kind(&c), ir_mapped(r, c.start));
    ir_node *stop = stop_of(r, &c);
    ir_open_for(r->b, start, stop, (uint32_t)c.step, ir_mapped_list(r, node->operands, count),
                count);
    ir_map_list(r, body->arguments, r->b->region->arguments + 1, count);
    follow_counter(r, node, &c);
    ir_map(r, c.counter, translated(r->b, &c, c.counter->type.kind, r->b->region->arguments[0]));
    IR_EACH (inner, body) {
        if (inner == c.test)
            ir_map(r, inner, ir_bool(r->b, true));
        else if (inner != c.exit || c.test)
            ir_rewrite_node(r, inner);
    }
    const ir_node *loop = ir_close(r->b, ir_mapped_list(r, body->yields, count), count);
    ir_map_list(r, node->control->results, loop->control->results, count);
    return true;
}

ir_function *pass_count(const ir_function *source) {
    arena memory = {0};
    ir_function *result = ir_rewrite(source, visit, ir_count_uses(source, &memory));
    arena_release(&memory);
    return result;
}
