/* Splits a kernel into a test of a box and code that relies on that test. */
#include "passes/fail.h"
#include "passes/launch.h"
#include "passes/range.h"

#include <stddef.h>

typedef struct splitter {
    range_analysis ranges;
    const ir_kernel *kernel;
    launch_interior result;
    ir_node *fits;
    bool *assumed; /* by id: a check that passes, or arithmetic that does not wrap */
    bool *roomy;   /* by id: a check whose extent is above its step */
    bool *nearby;  /* by id: a subscript that wraps by at most one extent */
} splitter;

static void require(splitter *s, ir_node *condition) {
    s->fits = ir_binary(&s->ranges.b, IR_AND, s->fits, condition);
}

static void assume_no_wrap(splitter *s, const ir_node *node) {
    const range *known = &s->ranges.ranges[node->id];
    if (!known->lo || s->assumed[node->id])
        return;
    s->assumed[node->id] = true;
    for (uint32_t i = 0; i < 2 && known->inputs[i]; i++)
        assume_no_wrap(s, known->inputs[i]);
}

/* For a subscript that leaves its array in every box, as a[i + 1] does in a loop over all of a. */
static void assume_nearby(splitter *s, const ir_node *node, range index, ir_node *extent) {
    ir_builder *b = &s->ranges.b;
    if (node->op != IR_BOUNDARY || node->detail.kind != IR_WRAP ||
        node->operands[0]->type.kind != IR_I32)
        return;
    ir_node *length = ir_convert(b, IR_I64, extent);
    require(s, index.valid);
    require(s, ir_binary(b, IR_LE, ir_unary(b, IR_NEG, length), index.lo));
    require(s, ir_binary(b, IR_LT, index.hi, ir_binary(b, IR_ADD, length, length)));
    s->nearby[node->id] = s->result.drops_checks = true;
}

/* Of the three, only the one that is inside is below the extent as an unsigned number. */
static ir_node *wrapped_once(ir_builder *b, ir_node *index, ir_node *extent) {
    ir_node *place = fail_unsigned(b, index);
    ir_node *length = fail_unsigned(b, extent);
    ir_node *moved = ir_binary(b, IR_MIN, ir_binary(b, IR_SUB, place, length),
                               ir_binary(b, IR_ADD, place, length));
    return ir_convert(b, IR_I32, ir_binary(b, IR_MIN, place, moved));
}

static void assume_inside(splitter *s, const ir_node *node) {
    const range index = range_of(&s->ranges, node->operands[0]);
    ir_node *extent = range_value(&s->ranges, node->operands[1]);
    if (!index.lo && extent && fail_step_of(node)) {
        require(s, ir_binary(&s->ranges.b, IR_LT, ir_int(&s->ranges.b, IR_I32, fail_step_of(node)),
                             extent));
        s->roomy[node->id] = true;
    }
    /* What has a boundary and comes from data is likely to cross it anywhere. */
    if (!index.lo || !extent || (node->op != IR_SUBSCRIPT && (index.sources & DEPEND_DATA)))
        return;
    ir_node *inside = range_inside(&s->ranges, index, extent);
    if (ir_is_const(inside) && !inside->detail.bits) {
        assume_nearby(s, node, index, extent);
        return;
    }
    require(s, index.valid);
    require(s, inside);
    assume_no_wrap(s, node->operands[0]);
    s->assumed[node->id] = s->result.drops_checks = true;
}

static void require_near(splitter *s, uint32_t index) {
    ir_builder *b = &s->ranges.b;
    const ir_param *param = &s->kernel->params[index];
    uint32_t unit = param->element->size;
    for (uint32_t i = 0; i < param->element->field_count; i++)
        if (ir_kind_size(param->element->fields[i].kind) < unit)
            unit = ir_kind_size(param->element->fields[i].kind);
    if (s->result.near[index] || (param->rank == 1 && unit == param->element->size))
        return;
    s->result.near[index] = true;
    for (uint32_t axis = 0; axis < param->rank; axis++) {
        ir_node *stride = ir_unary(b, IR_ABS, ir_launch_input(b, IR_INPUT_STRIDE, index, axis));
        ir_node *span =
            ir_binary(b, IR_MUL, stride, ir_launch_input(b, IR_INPUT_EXTENT, index, axis));
        require(s, ir_with_int(b, IR_LE, span, (int64_t)INT32_MAX / param->rank * unit));
    }
}

static void assume_for_access(splitter *s, const ir_node *node) {
    ir_builder *b = &s->ranges.b;
    const uint32_t param = node->detail.param;
    if (s->kernel->params[param].role == IR_ROLE_IN) {
        s->assumed[node->id] = s->kernel->params[param].is_column;
        require(s, ir_with_int(b, s->assumed[node->id] ? IR_EQ : IR_NE,
                               ir_launch_input(b, IR_INPUT_STRIDE, param, 0), 0));
        s->result.drops_checks |= s->assumed[node->id];
    } else if (depend_access(s->ranges.sets, node, DEPEND_X) == ACCESS_SCATTERED) {
        require_near(s, param);
    }
}

static void assume(const ir_node *node, void *state) {
    splitter *s = state;
    if (node->op == IR_SUBSCRIPT || node->op == IR_BOUNDARY || node->op == IR_INSIDE) {
        assume_inside(s, node);
    } else if (node->op == IR_READ || node->op == IR_PUT) {
        assume_for_access(s, node);
    } else if (node->op == IR_LIKELY && range_value(&s->ranges, node->operands[0])) {
        require(s, range_value(&s->ranges, node->operands[0]));
        s->assumed[node->id] = s->result.drops_checks = true;
    }
}

static bool rely(ir_rewriter *r, const ir_node *node) {
    const splitter *s = r->state;
    if (s->roomy[node->id]) {
        ir_copy_node(r, node);
        ir_node *copy = ir_mapped(r, node);
        copy->no_wrap |= copy->op == IR_SUBSCRIPT && fail_step_of(copy) == fail_step_of(node);
        return true;
    }
    if (s->nearby[node->id])
        return ir_map(
            r, node,
            wrapped_once(r->b, ir_mapped(r, node->operands[0]), ir_mapped(r, node->operands[1])));
    if (!s->assumed[node->id])
        return false;
    switch (node->op) {
    case IR_SUBSCRIPT:
    case IR_BOUNDARY:
        return ir_map(r, node, ir_convert(r->b, IR_I32, ir_mapped(r, node->operands[0])));
    case IR_READ: {
        ir_detail column = node->detail;
        column.kind = IR_COLUMN;
        return ir_map(r, node, ir_make(r->b, IR_READ, node->type, column, NULL, 0));
    }
    case IR_INSIDE:
    case IR_LIKELY:
        return ir_map(r, node, ir_bool(r->b, true));
    case IR_ADD:
    case IR_SUB:
    case IR_MUL:
        return ir_map(r, node,
                      ir_exact(r->b, node->op, ir_mapped(r, node->operands[0]),
                               ir_mapped(r, node->operands[1])));
    default:
        return false;
    }
}

launch_interior launch_find_interior(const ir_kernel *kernel, const ir_function *source,
                                     const ir_function *typical, arena *memory) {
    splitter s = {.kernel = kernel, .result.near = ARENA_ARRAY(memory, bool, kernel->param_count)};
    range_start(&s.ranges, source, false);
    s.assumed = ARENA_ARRAY(&s.ranges.host.scratch, bool, source->node_count);
    s.roomy = ARENA_ARRAY(&s.ranges.host.scratch, bool, source->node_count);
    s.nearby = ARENA_ARRAY(&s.ranges.host.scratch, bool, source->node_count);
    s.fits = ir_inline(&s.ranges.b, typical, NULL, NULL, NULL)[0];
    s.result.drops_checks = !ir_is_const(s.fits);
    ir_walk(source->body, assume, &s);
    s.result.kernel = ir_rewrite(source, rely, &s);
    s.result.fits = range_finish(&s.ranges, s.fits);
    return s.result;
}
