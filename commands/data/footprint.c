/* Follows each subscript of a gather array back to an axis of the position. */
#include "data/footprint.h"

#include "data/array.h"
#include "ir/arith.h"
#include "passes/depend.h"
#include "passes/plan.h"

enum { NO_AXIS = -1, MOST_STEPS = 32 };

typedef struct tracer {
    const ir_kernel *kernel;
    const sk_shape *shapes;
    const depend_set *sets;
    uint32_t used; /* a bit for each axis, as in the next two */
    uint32_t found;
    uint32_t disputed;
    size_t extent[IR_AXES];
    size_t limit[IR_AXES]; /* past which a check is sure to fail, as that of a[x + 1] does */
} tracer;

/* The operand that the position passes through at a slope of 1, or null. */
static const ir_node *carrier(const tracer *self, const ir_node *node) {
    switch (node->op) {
    case IR_CONVERT:
    case IR_INDEXOF:
    case IR_FLOAT_INDEX:
    case IR_BOUNDARY:
    case IR_SUBSCRIPT:
    case IR_PROVEN:
        return node->operands[0];
    case IR_SELECT:
        return node->operands[self->sets[node->operands[1]->id] & DEPEND_AXES ? 1 : 2];
    case IR_ADD:
    case IR_SUB:
    case IR_MIN:
    case IR_MAX:
        if (!(self->sets[node->operands[1]->id] & DEPEND_AXES))
            return node->operands[0];
        return self->sets[node->operands[0]->id] & DEPEND_AXES ? NULL : node->operands[1];
    default:
        return NULL;
    }
}

static int axis_of(const tracer *self, const ir_node *node) {
    for (int steps = 0; node && steps < MOST_STEPS; steps++, node = carrier(self, node))
        if (node->op == IR_POSITION)
            return (int)node->detail.index;
    return NO_AXIS;
}

/* The constant that is added to the bare position, in a subscript that every instance checks. */
static size_t sure_offset(const ir_node *subscript) {
    if (subscript->op != IR_SUBSCRIPT || subscript->region->owner)
        return 0;
    const ir_node *sum = subscript->operands[0];
    if (sum->op != IR_ADD || !ir_is_const(sum->operands[1]) || sum->operands[0]->op != IR_CONVERT ||
        sum->operands[0]->operands[0]->op != IR_POSITION)
        return 0;
    return ir_const_int(sum->operands[1]) > 0 ? (size_t)ir_const_int(sum->operands[1]) : 0;
}

static void trace_subscript(tracer *self, const ir_node *subscript, size_t extent) {
    const int axis = axis_of(self, subscript);
    if (axis == NO_AXIS)
        return;
    const size_t offset = sure_offset(subscript);
    if (offset > 0 && offset <= extent && extent - offset < self->limit[axis])
        self->limit[axis] = extent - offset;
    if (self->found >> axis & 1 && self->extent[axis] != extent)
        self->disputed |= 1U << axis;
    if (!(self->found >> axis & 1) || extent < self->extent[axis])
        self->extent[axis] = extent;
    self->found |= 1U << axis;
}

static void trace(const ir_node *node, void *state) {
    tracer *self = state;
    if (node->op == IR_POSITION)
        self->used |= 1U << node->detail.index;
    if (node->op != IR_READ)
        return;
    const ir_param *param = &self->kernel->params[node->detail.param];
    const sk_shape shape = self->shapes[param->hidden ? param->origin : node->detail.param];
    for (uint32_t i = 0; shape.rank > 0 && i < node->operand_count; i++)
        trace_subscript(self, node->operands[i], shape_extent(shape, (int)i));
}

static sk_shape conclude(const tracer *self) {
    sk_shape domain = {0};
    while (self->used >> domain.rank)
        domain.rank++;
    for (int axis = 0; axis < domain.rank; axis++) {
        const bool is_limited = self->limit[axis] <= self->extent[axis];
        if (!(self->found >> axis & 1) || (self->disputed >> axis & 1 && !is_limited))
            return (sk_shape){0};
        domain.extent[domain.rank - 1 - axis] = is_limited ? self->limit[axis] : self->extent[axis];
    }
    return domain;
}

sk_shape footprint_domain(const ir_kernel *kernel, const sk_shape *shapes) {
    arena memory = {0};
    planner passes = planner_start(&memory, MATH_DEFAULT, false, 0);
    ir_function *body = plan_optimise(&passes, kernel, kernel->body);
    tracer self = {kernel, shapes, depend_analyse(body, &memory),
                   .limit = {SIZE_MAX, SIZE_MAX, SIZE_MAX, SIZE_MAX}};
    ir_walk(body->body, trace, &self);
    ir_function_free(body);
    planner_release(&passes);
    arena_release(&memory);
    return conclude(&self);
}
