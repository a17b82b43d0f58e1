/* Which elements of its gather arrays a kernel may read from within a box. */
#include "ir/arith.h"
#include "passes/launch.h"
#include "passes/range.h"

#include <stddef.h>

enum { DEEPEST_CHOICE = 3, WIDEST_GAP = 64, RECENT_RUNS = 64 };

/* One subscript of one read. */
typedef struct access {
    uint32_t param;
    uint32_t axis;
    ir_boundary mode;
    ir_node *possible; /* bool: it may be used within the box */
} access;

/* Subscripts that are one value plus nearby constants. One span serves for them all. */
typedef struct run {
    access of;
    const ir_node *base;
    const ir_node *ends[2];
    int64_t offsets[2];
} run;

typedef struct reacher {
    range_analysis ranges;
    run *runs;
    uint32_t run_count;
    ir_node **yields;
    uint32_t count;
} reacher;

static ir_node *extent_of(reacher *r, access a) {
    return ir_launch_input(&r->ranges.b, IR_INPUT_EXTENT, a.param, a.axis);
}

static void add_span(reacher *r, access a, range index) {
    ir_builder *b = &r->ranges.b;
    ir_node *zero = ir_int(b, IR_I64, 0);
    ir_node *lo = index.lo ? ir_select(b, index.valid, index.lo, zero) : zero;
    ir_node *hi =
        index.lo ? ir_select(b, index.valid, ir_with_int(b, IR_ADD, index.hi, 1), extent_of(r, a))
                 : extent_of(r, a);
    ir_node *const span[LAUNCH_SPAN_SIZE] = {ir_int(b, IR_I32, a.param), ir_int(b, IR_I32, a.axis),
                                             ir_int(b, IR_I32, a.mode), lo,
                                             ir_select(b, a.possible, hi, lo)};
    const uint32_t recent = RECENT_RUNS * LAUNCH_SPAN_SIZE;
    for (uint32_t known = r->count > recent ? r->count - recent : 0; known < r->count;
         known += LAUNCH_SPAN_SIZE) {
        uint32_t same = 0;
        while (same < LAUNCH_SPAN_SIZE && r->yields[known + same] == span[same])
            same++;
        if (same == LAUNCH_SPAN_SIZE)
            return;
    }
    for (uint32_t i = 0; i < LAUNCH_SPAN_SIZE; i++)
        ARENA_PUSH(&b->function->memory, r->yields, r->count, span[i]);
}

static bool joins(const run *known, const run *added) {
    return known->of.param == added->of.param && known->of.axis == added->of.axis &&
           known->of.mode == added->of.mode && known->of.possible == added->of.possible &&
           known->base == added->base && added->offsets[0] >= known->offsets[0] - WIDEST_GAP &&
           added->offsets[0] <= known->offsets[1] + WIDEST_GAP;
}

static void add_to_run(reacher *r, access a, const ir_node *index) {
    const bool is_int = index->type.kind == IR_I32;
    const bool adds = is_int && index->op == IR_ADD && ir_is_const(index->operands[1]);
    const ir_node *constant = adds ? index->operands[1] : index;
    const bool has_offset = is_int && ir_is_const(constant);
    const int64_t offset = has_offset ? ir_int_of_bits(IR_I32, constant->detail.bits) : 0;
    const ir_node *base = adds ? index->operands[0] : has_offset ? NULL : index;
    const run added = {a, base, {index, index}, {offset, offset}};
    for (uint32_t i = r->run_count; i-- > 0 && i + RECENT_RUNS >= r->run_count;) {
        run *known = &r->runs[i];
        if (!joins(known, &added))
            continue;
        const int end = offset > known->offsets[0];
        if (!end || offset > known->offsets[1]) {
            known->ends[end] = index;
            known->offsets[end] = offset;
        }
        return;
    }
    ARENA_PUSH(&r->ranges.b.function->memory, r->runs, r->run_count, added);
}

/* If neither end wraps, nothing between them does. */
static void add_run(reacher *r, const run *known) {
    range all = range_of(&r->ranges, known->ends[0]);
    const range last = range_of(&r->ranges, known->ends[1]);
    if (all.lo && last.lo) {
        all.hi = last.hi;
        all.valid = ir_binary(&r->ranges.b, IR_AND, all.valid, last.valid);
    }
    add_span(r, known->of, last.lo ? all : last);
}

/* Whether a comparison may come out as `outcome` within the box. */
static ir_node *may_give(reacher *r, const ir_node *test, bool outcome) {
    ir_builder *b = &r->ranges.b;
    const bool compares = test->op >= IR_EQ && test->op <= IR_LE;
    const range x = compares ? range_of(&r->ranges, test->operands[0]) : (range){0};
    const range y = compares ? range_of(&r->ranges, test->operands[1]) : (range){0};
    const bool is_equality = test->op == IR_EQ || test->op == IR_NE;
    if (!x.lo || !y.lo || (is_equality && outcome != (test->op == IR_EQ)))
        return ir_bool(b, true);
    ir_node *may = is_equality ? ir_binary(b, IR_AND, ir_binary(b, IR_LE, x.lo, y.hi),
                                           ir_binary(b, IR_LE, y.lo, x.hi))
                   : outcome   ? ir_binary(b, test->op, x.lo, y.hi)
                               : ir_unary(b, IR_NOT, ir_binary(b, test->op, x.hi, y.lo));
    return ir_binary(b, IR_OR, may, ir_unary(b, IR_NOT, ir_binary(b, IR_AND, x.valid, y.valid)));
}

/* `i % n` wraps, where n is the extent and i is not negative. */
static bool add_remainder(reacher *r, access a, const ir_node *index) {
    ir_builder *b = &r->ranges.b;
    range dividend = range_of(&r->ranges, index->operands[0]);
    const range divisor = range_of(&r->ranges, index->operands[1]);
    if (!dividend.lo || !divisor.lo || divisor.lo != divisor.hi)
        return false;
    ir_node *wraps = ir_binary(b, IR_AND, ir_binary(b, IR_EQ, divisor.lo, extent_of(r, a)),
                               ir_binary(b, IR_LE, ir_int(b, IR_I64, 0), dividend.lo));
    dividend.valid =
        ir_binary(b, IR_AND, dividend.valid, ir_binary(b, IR_AND, divisor.valid, wraps));
    a.mode = IR_WRAP;
    add_span(r, a, dividend);
    return true;
}

static void add_index(reacher *r, access a, const ir_node *index, uint32_t depth) {
    if (index->op == IR_REM && add_remainder(r, a, index))
        return;
    if (index->op != IR_SELECT || depth == DEEPEST_CHOICE) {
        add_to_run(r, a, index);
        return;
    }
    for (uint32_t side = 1; side <= 2; side++) {
        access chosen = a;
        chosen.possible =
            ir_binary(&r->ranges.b, IR_AND, a.possible, may_give(r, index->operands[0], side == 1));
        add_index(r, chosen, index->operands[side], depth + 1);
    }
}

static void add_read(const ir_node *node, void *state) {
    reacher *r = state;
    for (uint32_t axis = 0; node->op == IR_READ && axis < node->operand_count; axis++) {
        const ir_node *index = node->operands[axis];
        const access a = {node->detail.param, axis,
                          index->op == IR_BOUNDARY ? index->detail.kind : IR_CLAMP,
                          ir_bool(&r->ranges.b, true)};
        const bool is_brought_inside =
            index->op == IR_BOUNDARY || index->op == IR_SUBSCRIPT || index->op == IR_PROVEN;
        add_index(r, a, is_brought_inside ? index->operands[0] : index, 0);
    }
}

ir_function *launch_reach(const ir_function *source) {
    reacher r = {0};
    range_start(&r.ranges, source, false);
    ir_walk(source->body, add_read, &r);
    for (uint32_t i = 0; i < r.run_count; i++)
        add_run(&r, &r.runs[i]);
    ir_rewriter_end(&r.ranges.host);
    return ir_builder_finish(&r.ranges.b, r.yields, r.count);
}
