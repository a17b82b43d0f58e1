/* Interval arithmetic in 64 bits over values that are checked to fit 32.
 *
 * Where two operands vary with the same thing, as in x - x, intervals are far too wide, and no box
 * would pass a test built on them. Such a value gets no range. */
#include "passes/range.h"

#include "ir/arith.h"

#include <stddef.h>

enum { TALLEST = 24 };

static ir_node *number(range_analysis *a, int64_t value) {
    return ir_int(&a->b, IR_I64, value);
}

static ir_node *both(range_analysis *a, ir_node *x, ir_node *y) {
    return ir_binary(&a->b, IR_AND, x, y);
}

static ir_node *at_most(range_analysis *a, ir_node *x, ir_node *y) {
    return ir_binary(&a->b, IR_LE, x, y);
}

ir_node *range_value(range_analysis *a, const ir_node *node) {
    return a->sets[node->id] ? NULL : ir_mapped(&a->host, node);
}

static range between(range_analysis *a, ir_node *lo, ir_node *hi) {
    return (range){.lo = lo, .hi = hi, .valid = ir_bool(&a->b, true)};
}

range range_of(range_analysis *a, const ir_node *node) {
    ir_node *value = ir_is_integer(node->type.kind) ? range_value(a, node) : NULL;
    if (!value || ir_kind_size(node->type.kind) != 4)
        return a->ranges[node->id];
    range point = between(a, ir_convert(&a->b, IR_I64, value), ir_convert(&a->b, IR_I64, value));
    if (node->type.kind == IR_U32)
        point.valid = at_most(a, point.hi, number(a, INT32_MAX));
    point.reached = true;
    return point;
}

ir_node *range_inside(range_analysis *a, range index, ir_node *extent) {
    return both(a, at_most(a, number(a, 0), index.lo),
                ir_binary(&a->b, IR_LT, index.hi, ir_convert(&a->b, IR_I64, extent)));
}

/* The bounds lo and hi, with what they inherit from two values. */
static range derive(range_analysis *a, const ir_node *first, const ir_node *second, ir_node *lo,
                    ir_node *hi) {
    const range x = range_of(a, first);
    const range y = range_of(a, second);
    return (range){.lo = lo,
                   .hi = hi,
                   .valid = x.lo && y.lo ? both(a, x.valid, y.valid)
                            : x.lo       ? x.valid
                                         : y.valid,
                   .inputs = {first, second},
                   .sources = x.sources | y.sources,
                   .height = 1 + (x.height > y.height ? x.height : y.height),
                   .reached = x.reached && y.reached && !(x.sources & y.sources)};
}

static range fitted(range_analysis *a, range r, ir_kind kind) {
    r.valid = both(a, r.valid,
                   both(a, at_most(a, number(a, ir_is_signed(kind) ? INT32_MIN : 0), r.lo),
                        at_most(a, r.hi, number(a, INT32_MAX))));
    return r;
}

static range product(range_analysis *a, const ir_node *node, range x, range y) {
    ir_node *lo = ir_binary(&a->b, IR_MUL, x.lo, y.lo);
    ir_node *hi = lo;
    for (uint32_t corner = 1; corner < 4; corner++) {
        ir_node *value =
            ir_binary(&a->b, IR_MUL, corner & 1 ? x.hi : x.lo, corner & 2 ? y.hi : y.lo);
        lo = ir_binary(&a->b, IR_MIN, lo, value);
        hi = ir_binary(&a->b, IR_MAX, hi, value);
    }
    return derive(a, node->operands[0], node->operands[1], lo, hi);
}

/* An operation that rises with its first operand, while the second is one value from 1 to `most`.
 */
static range scaled(range_analysis *a, const ir_node *node, range x, range y, int64_t most) {
    range r =
        derive(a, node->operands[0], node->operands[1], ir_binary(&a->b, node->op, x.lo, y.lo),
               ir_binary(&a->b, node->op, x.hi, y.lo));
    r.valid =
        both(a, r.valid,
             both(a, at_most(a, number(a, node->op == IR_SHL || node->op == IR_SHR ? 0 : 1), y.lo),
                  at_most(a, y.lo, number(a, most))));
    return r;
}

static range remainder_of(range_analysis *a, const ir_node *node, range x, range y) {
    range r = scaled(a, node, x, y, INT32_MAX);
    r.valid = both(a, r.valid, at_most(a, number(a, 0), x.lo));
    r.lo = number(a, 0);
    r.hi = ir_binary(&a->b, IR_MIN, x.hi, ir_with_int(&a->b, IR_SUB, y.lo, 1));
    r.reached = false;
    return r;
}

/* An unsigned x - 1 has become x + 0xffffffff, which is the same wherever the difference fits. */
static range moved(range_analysis *a, const ir_node *node, range x) {
    const int64_t offset = ir_int_of_bits(IR_I32, node->operands[1]->detail.bits);
    range r =
        derive(a, node->operands[0], node->operands[0], ir_with_int(&a->b, IR_ADD, x.lo, offset),
               ir_with_int(&a->b, IR_ADD, x.hi, offset));
    r.reached = x.reached;
    return r;
}

static range arithmetic(range_analysis *a, const ir_node *node) {
    ir_builder *b = &a->b;
    const range x = range_of(a, node->operands[0]);
    const range y = range_of(a, node->operands[1]);
    const bool by_one_value = y.lo == y.hi;
    if (!x.lo || !y.lo || (x.sources & y.sources))
        return (range){0};
    if (node->op == IR_ADD && node->type.kind == IR_U32 && ir_is_const(node->operands[1]))
        return moved(a, node, x);
    switch (node->op) {
    case IR_ADD:
        return derive(a, node->operands[0], node->operands[1], ir_binary(b, IR_ADD, x.lo, y.lo),
                      ir_binary(b, IR_ADD, x.hi, y.hi));
    case IR_SUB:
        return derive(a, node->operands[0], node->operands[1], ir_binary(b, IR_SUB, x.lo, y.hi),
                      ir_binary(b, IR_SUB, x.hi, y.lo));
    case IR_MUL:
        return product(a, node, x, y);
    case IR_REM:
        return by_one_value ? remainder_of(a, node, x, y) : (range){0};
    default:
        return by_one_value ? scaled(a, node, x, y, node->op == IR_DIV ? INT32_MAX : 31)
                            : (range){0};
    }
}

/* Of MIN and MAX, which bound a value of which nothing else is known. */
static range extreme(range_analysis *a, const ir_node *node) {
    range sides[2] = {range_of(a, node->operands[0]), range_of(a, node->operands[1])};
    if (!sides[0].lo && !sides[1].lo)
        return (range){0};
    const bool is_signed = ir_is_signed(node->type.kind);
    for (uint32_t i = 0; i < 2; i++)
        if (!sides[i].lo)
            sides[i] = between(a, number(a, is_signed ? INT32_MIN : 0),
                               number(a, is_signed ? INT32_MAX : UINT32_MAX));
    return derive(a, node->operands[0], node->operands[1],
                  ir_binary(&a->b, node->op, sides[0].lo, sides[1].lo),
                  ir_binary(&a->b, node->op, sides[0].hi, sides[1].hi));
}

static range of_position(range_analysis *a, uint32_t axis) {
    ir_builder *b = &a->b;
    ir_node *stop =
        ir_launch_input(b, a->whole_domain ? IR_INPUT_DOMAIN : IR_INPUT_BOX_HI, 0, axis);
    range r =
        between(a, a->whole_domain ? number(a, 0) : ir_launch_input(b, IR_INPUT_BOX_LO, 0, axis),
                ir_with_int(b, IR_SUB, stop, 1));
    r.sources = UINT64_C(1) << axis;
    r.reached = true;
    return r;
}

/* Positions are below 2^31 wherever a kernel can see them. */
static range converted(range_analysis *a, const ir_node *node) {
    const ir_node *x = node->operands[0];
    const range from = range_of(a, x);
    if (!from.lo || x->op == IR_POSITION)
        return from;
    range r = derive(a, x, x, from.lo, from.hi);
    r.reached = from.reached;
    return fitted(a, r, node->type.kind);
}

/* A value from 0 to `most`, whatever its source. */
static range up_to(range_analysis *a, const ir_node *node, ir_node *most) {
    range r = between(a, number(a, 0), most);
    r.sources = a->sets[node->id];
    return r;
}

static range masked(range_analysis *a, const ir_node *node) {
    const ir_node *mask = node->operands[1];
    if (!ir_is_const(mask) || mask->detail.bits > INT32_MAX)
        return (range){0};
    return up_to(a, node, number(a, ir_const_int(mask)));
}

/* Where a subscript is inside, no check or boundary changes it. Fused stencils go on from one. */
static range kept_inside(range_analysis *a, const ir_node *node) {
    const ir_node *index = node->operands[0];
    const range from = range_of(a, index);
    ir_node *extent = range_value(a, node->operands[1]);
    if (!from.lo || !extent)
        return (range){0};
    range r = derive(a, index, index, from.lo, from.hi);
    r.valid = both(a, r.valid, range_inside(a, from, extent));
    return r;
}

static range evaluate(range_analysis *a, const ir_node *node) {
    switch (node->op) {
    case IR_POSITION:
        return of_position(a, node->detail.index);
    case IR_CONVERT:
        return converted(a, node);
    case IR_MIN:
    case IR_MAX:
        return ir_kind_size(node->type.kind) == 4 ? extreme(a, node) : (range){0};
    case IR_SUBSCRIPT:
    case IR_BOUNDARY:
        return kept_inside(a, node);
    case IR_AND:
        return masked(a, node);
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
    case IR_DIV:
    case IR_REM:
    case IR_SHL:
    case IR_SHR: {
        const range r = arithmetic(a, node);
        return r.lo ? fitted(a, r, node->type.kind) : r;
    }
    default:
        return (range){0};
    }
}

static range of_counter(range_analysis *a, const ir_node *loop) {
    ir_builder *b = &a->b;
    const range start = range_of(a, loop->operands[0]);
    const range stop = range_of(a, loop->operands[1]);
    if (!start.lo || !stop.lo)
        return (range){0};
    range r = derive(a, loop->operands[0], loop->operands[1], start.lo,
                     ir_with_int(b, IR_SUB, stop.hi, 1));
    r.reached = !r.sources && ir_exit_count(loop) == 0;
    if (!start.sources && loop->detail.index > 1)
        r.hi =
            ir_binary(b, IR_SUB, r.hi,
                      ir_with_int(b, IR_REM, ir_binary(b, IR_SUB, r.hi, r.lo), loop->detail.index));
    r.sources |= depend_loop(loop);
    return r;
}

static bool all_mapped(range_analysis *a, ir_node *const *nodes, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!ir_mapped(&a->host, nodes[i]))
            return false;
    return true;
}

static void map_branch(range_analysis *a, const ir_node *node) {
    for (uint32_t i = 0; i < node->control->result_count; i++) {
        ir_node *const old[] = {node->operands[0], node->control->regions[0]->yields[i],
                                node->control->regions[1]->yields[i]};
        if (!all_mapped(a, old, 3))
            continue;
        ir_node **values = ir_mapped_list(&a->host, old, 3);
        ir_map(&a->host, node->control->results[i],
               ir_select(&a->b, values[0], values[1], values[2]));
    }
}

static void analyse_region(range_analysis *a, const ir_region *region) {
    IR_EACH (node, region) {
        if (node->op == IR_FOR)
            a->ranges[ir_body(node)->arguments[0]->id] = of_counter(a, node);
        if (ir_class_of(node) == IR_CLASS_CONTROL) {
            for (uint32_t i = 0; i < node->control->region_count; i++)
                analyse_region(a, node->control->regions[i]);
            if (node->op == IR_IF)
                map_branch(a, node);
        } else if (ir_is_pure(node) && depend_on_launch_only(a->sets[node->id])) {
            if (all_mapped(a, node->operands, node->operand_count))
                ir_copy_node(&a->host, node);
        } else if (ir_is_integer(node->type.kind)) {
            const range r = evaluate(a, node);
            a->ranges[node->id] = r.height <= TALLEST ? r : (range){0};
        }
    }
}

void range_start(range_analysis *a, const ir_function *kernel, bool whole_domain) {
    *a = (range_analysis){.b = ir_builder_start(kernel->name, true), .whole_domain = whole_domain};
    a->host = ir_rewriter_start(&a->b, kernel, NULL, NULL);
    a->sets = depend_analyse(kernel, &a->host.scratch);
    a->ranges = ARENA_ARRAY(&a->host.scratch, range, kernel->node_count);
    analyse_region(a, kernel->body);
}

ir_function *range_finish(range_analysis *a, ir_node *result) {
    ir_rewriter_end(&a->host);
    return ir_builder_finish(&a->b, &result, result ? 1 : 0);
}
