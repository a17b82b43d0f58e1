/* Follows where each value comes from, up to the subscripts and the bounds of loops. */
#include "trial/uses.h"

#include "ir/arith.h"
#include "ir/pipeline.h"
#include "passes/passes.h"

enum { TRACKED = 64, WIDEST_STRIDE = 4096 };

/* The masks have a bit for each of the first TRACKED parameters. */
typedef struct sources {
    uint64_t values;           /* whose contents it follows closely */
    uint64_t extents[IR_AXES]; /* whose extents it depends on */
} sources;

typedef struct origin {
    sources own;
    sources bounds; /* of the loops whose counters it follows */
    uint64_t offsets;
    uint32_t axes;
    uint32_t stride;
    uint32_t reach; /* the end of a loop of constant length */
    bool counts;
    bool is_data;
} origin;

typedef struct tracer {
    const ir_kernel *kernel;
    arena *memory;
    origin *origins; /* by node */
    kernel_uses uses;
} tracer;

static uint64_t bit_of(uint32_t param) {
    return param < TRACKED ? UINT64_C(1) << param : 0;
}

static uint32_t larger(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static uint32_t shown_param(const ir_kernel *kernel, uint32_t param) {
    return kernel->params[param].hidden ? kernel->params[param].origin : param;
}

static void add_sources(sources *to, const sources *from) {
    to->values |= from->values;
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        to->extents[axis] |= from->extents[axis];
}

static void absorb(tracer *t, const ir_node *into, const ir_node *node) {
    origin *to = &t->origins[into->id];
    const origin *from = &t->origins[node->id];
    add_sources(&to->own, &from->own);
    add_sources(&to->bounds, &from->bounds);
    to->offsets |= from->offsets;
    to->axes |= from->axes;
    to->stride = larger(to->stride, from->stride);
    to->reach = larger(to->reach, from->reach);
    to->counts |= from->counts;
    to->is_data |= from->is_data;
}

/* ---- Conclusions ---- */

static void note_meaning(tracer *t, uint64_t params, meaning means, dimension into) {
    for (uint32_t i = 0; i < t->kernel->param_count; i++) {
        param_use *use = &t->uses.params[i];
        if ((params & bit_of(i)) &&
            (means > use->means || (means == use->means && !use->into.is_known))) {
            use->means = means;
            use->into = into;
        }
    }
}

static void note_span(tracer *t, uint32_t param, uint32_t axis, span found) {
    span *known = &t->uses.params[param].spans[axis];
    if (found.kind > known->kind || (found.kind == known->kind && found.stride > known->stride))
        *known = found;
}

static uint64_t params_where(const tracer *t, bool (*test)(const ir_param *param)) {
    uint64_t params = 0;
    for (uint32_t i = 0; i < t->kernel->param_count; i++)
        params |= test(&t->kernel->params[i]) ? bit_of(i) : 0;
    return params;
}

static bool is_value(const ir_param *param) {
    return param->role == IR_ROLE_VALUE;
}

static bool has_bytes(const ir_param *param) {
    return param->element && ir_kind_size(param->element->fields[0].kind) == 1;
}

dimension uses_dimension(const ir_kernel *kernel, const ir_node *check) {
    const ir_node *limit = check->operands[1];
    while (limit->op == IR_CONVERT)
        limit = limit->operands[0];
    if (ir_is_const(limit))
        return (dimension){.length = ir_const_int(limit), .is_known = ir_const_int(limit) > 0};
    if (limit->op != IR_INPUT || limit->detail.kind != IR_INPUT_EXTENT)
        return (dimension){0};
    return (dimension){shown_param(kernel, limit->detail.param), limit->detail.index, 0, true};
}

static span span_of(const tracer *t, const origin *index, dimension into) {
    const ir_param *array = &t->kernel->params[into.param];
    if (index->offsets)
        return (span){.kind = SPAN_ENTRIES};
    if (index->axes && !index->is_data)
        return (span){.kind = SPAN_POSITION,
                      .axis = (uint32_t)__builtin_ctz(index->axes),
                      .slides = (index->bounds.extents[into.axis] & bit_of(into.param)) != 0,
                      .stride = index->stride};
    const bool is_binned = array->role == IR_ROLE_SCATTER && array->update != IR_PUT;
    if (index->is_data && (is_binned || (index->own.values & params_where(t, has_bytes))))
        return (span){.kind = SPAN_TABLE};
    if (index->is_data || index->counts)
        return (span){.kind = index->is_data ? SPAN_DATA : SPAN_LOOP};
    return (span){.kind = SPAN_CONSTANT, .stride = index->reach};
}

static void note_subscript(tracer *t, const ir_node *check) {
    const origin *index = &t->origins[check->operands[0]->id];
    const dimension into = uses_dimension(t->kernel, check);
    note_meaning(t, index->own.values, MEANS_INDEX, into);
    note_meaning(t, index->offsets, MEANS_OFFSETS, into);
    if (into.is_known && !into.length)
        note_span(t, into.param, into.axis, span_of(t, index, into));
    if (!index->axes || !index->counts || index->offsets)
        return;
    note_meaning(t, index->bounds.values & params_where(t, is_value), MEANS_RADIUS, into);
    for (uint32_t i = 0; i < t->kernel->param_count * IR_AXES; i++)
        if ((index->bounds.extents[i % IR_AXES] & bit_of(i / IR_AXES)) && i / IR_AXES != into.param)
            note_span(t, i / IR_AXES, i % IR_AXES, (span){.kind = SPAN_WINDOW});
}

/* ---- Pipelines ---- */

int uses_passed_param(const ir_kernel *pipeline, const ir_step *step, uint32_t argument) {
    const ir_given *given = &step->given[argument];
    return given->kind == IR_GIVEN_STREAM && given->slot < pipeline->param_count ? (int)given->slot
                                                                                 : -1;
}

static void take_over(tracer *t, const ir_node *call, uint32_t argument, const param_use *inner) {
    const ir_step *step = call->detail.step;
    const ir_given *given = &step->given[argument];
    const int param = uses_passed_param(t->kernel, step, argument);
    dimension into = inner->into;
    if (into.is_known && !into.length) {
        const int target = uses_passed_param(t->kernel, step, into.param);
        into = target < 0 ? (dimension){0} : (dimension){(uint32_t)target, into.axis, 0, true};
    }
    for (uint32_t i = 0; given->kind == IR_GIVEN_VALUE && i < given->count; i++)
        note_meaning(t, t->origins[call->operands[given->first + i]->id].own.values, inner->means,
                     into);
    if (param < 0)
        return;
    param_use *use = &t->uses.params[param];
    note_meaning(t, bit_of((uint32_t)param), inner->means, into);
    for (uint32_t axis = 0; axis < inner->rank; axis++)
        note_span(t, (uint32_t)param, axis, inner->spans[axis]);
    use->rank = larger(use->rank, inner->rank);
    use->is_streamed |= inner->is_streamed;
    use->is_folded |= inner->is_folded;
    if (use->is_streamed && use->rank && use->rank < t->uses.most_rank)
        t->uses.most_rank = use->rank;
}

static void trace_call(tracer *t, const ir_node *call) {
    const ir_step *step = call->detail.step;
    const kernel_uses inner = uses_of(step->kernel, t->memory);
    for (uint32_t i = 0; i < step->given_count; i++)
        take_over(t, call, i, &inner.params[i]);
    t->uses.least_rank = larger(t->uses.least_rank, inner.least_rank);
    t->uses.prints |= inner.prints;
}

/* ---- Origins ---- */

static void trace_region(tracer *t, const ir_region *region);

static void trace_counter(tracer *t, const ir_node *loop) {
    const origin *start = &t->origins[loop->operands[0]->id];
    const origin *stop = &t->origins[loop->operands[1]->id];
    origin *counter = &t->origins[ir_body(loop)->arguments[0]->id];
    *counter =
        (origin){.bounds = stop->own,
                 .offsets = start->own.values & stop->own.values & ~params_where(t, is_value),
                 .axes = start->axes,
                 .stride = start->stride,
                 .counts = true};
    const ir_node *end = loop->operands[1];
    if (ir_is_const(loop->operands[0]) && ir_is_const(end) && end->detail.bits <= WIDEST_STRIDE)
        *counter = (origin){.reach = (uint32_t)end->detail.bits};
    note_meaning(t, start->own.values | stop->own.values, MEANS_COUNT, (dimension){0});
}

/* What a loop carries starts from its first value. The integers among those may be counters. */
static void trace_control(tracer *t, const ir_node *node) {
    const ir_control *control = node->control;
    for (uint32_t i = 0; ir_is_loop(node) && i < ir_body(node)->yield_count; i++) {
        const ir_node *carried = ir_body(node)->arguments[ir_first_carried(node) + i];
        absorb(t, carried, node->operands[ir_first_initial(node) + i]);
        t->origins[carried->id].counts = ir_is_integer(carried->type.kind);
    }
    if (node->op == IR_FOR)
        trace_counter(t, node);
    for (uint32_t r = 0; r < control->region_count; r++) {
        const ir_region *region = control->regions[r];
        trace_region(t, region);
        for (uint32_t i = 0; i < region->yield_count && i < control->result_count; i++)
            absorb(t, control->results[i], region->yields[i]);
    }
    for (uint32_t i = 0; node->op == IR_CALL && i < control->result_count; i++)
        t->origins[control->results[i]->id].is_data = true;
}

static void trace_arithmetic(tracer *t, const ir_node *node) {
    origin *own = &t->origins[node->id];
    const bool is_check = node->op == IR_SUBSCRIPT || node->op == IR_BOUNDARY;
    for (uint32_t i = node->op == IR_SELECT; i < (is_check ? 1 : node->operand_count); i++)
        absorb(t, node, node->operands[i]);
    if (node->op == IR_REM || node->op == IR_AND || node->op == IR_XOR) {
        own->own.values = 0;
        own->axes = ir_is_const(node->operands[1]) ? 0 : own->axes;
    }
    const bool scales = (node->op == IR_MUL || node->op == IR_SHL) &&
                        ir_is_integer(node->type.kind) && ir_is_const(node->operands[1]);
    const uint64_t factor = scales ? node->operands[1]->detail.bits : 0;
    const uint64_t stride = node->op == IR_MUL ? factor : UINT64_C(1) << factor % 64;
    if (scales && stride <= WIDEST_STRIDE)
        own->stride = (uint32_t)stride;
}

static void trace_input(tracer *t, const ir_node *node) {
    origin *own = &t->origins[node->id];
    if (node->op == IR_POSITION) {
        *own = (origin){.axes = 1U << node->detail.index, .stride = 1};
    } else if (node->op == IR_READ ||
               (node->op == IR_INPUT && node->detail.kind == IR_INPUT_VALUE)) {
        own->own.values = bit_of(shown_param(t->kernel, node->detail.param));
        own->is_data = node->op == IR_READ;
    } else if (node->op == IR_INPUT && node->detail.kind == IR_INPUT_EXTENT) {
        own->own.extents[node->detail.index] = bit_of(node->detail.param);
    }
    if (node->op == IR_POSITION ||
        (node->op == IR_QUERY && node->detail.step->action == IR_ASK_EXTENT))
        t->uses.least_rank = larger(t->uses.least_rank, node->detail.index + 1);
}

static void trace_region(tracer *t, const ir_region *region) {
    IR_EACH (node, region) {
        if (node->control)
            trace_control(t, node);
        else if (node->op == IR_STEP && node->detail.step->kernel)
            trace_call(t, node);
        else if (node->op == IR_READ || node->operand_count == 0)
            trace_input(t, node);
        else
            trace_arithmetic(t, node);
        if (node->op == IR_SET)
            absorb(t, node->operands[0], node->operands[2]);
        if (node->op == IR_EXIT)
            note_meaning(t,
                         t->origins[node->operands[0]->id].own.values & params_where(t, is_value),
                         MEANS_COUNT, (dimension){0});
        if (node->op == IR_SUBSCRIPT || node->op == IR_BOUNDARY || node->op == IR_INSIDE)
            note_subscript(t, node);
        t->uses.prints |= node->op == IR_PRINT;
    }
}

static ir_function *with_counters(const ir_function *body) {
    ir_function *(*const passes[])(const ir_function *) = {pass_dead, pass_count, pass_dead};
    ir_function *f = pass_promote(body);
    for (size_t i = 0; i < COUNT_OF(passes); i++) {
        ir_function *next = passes[i](f);
        ir_function_free(f);
        f = next;
    }
    return f;
}

kernel_uses uses_of(const ir_kernel *kernel, arena *memory) {
    arena scratch = {0};
    ir_function *code = with_counters(kernel->body);
    tracer t = {
        kernel, memory, ARENA_ARRAY(&scratch, origin, code->node_count + 1),
        (kernel_uses){ARENA_ARRAY(memory, param_use, kernel->param_count + 1), 1, IR_AXES, false}};
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const ir_role role = kernel->params[i].role;
        param_use *use = &t.uses.params[i];
        use->rank = kernel->params[i].rank;
        use->is_streamed = !kernel->pipeline && role >= IR_ROLE_IN && role <= IR_ROLE_INOUT;
        use->is_folded = role == IR_ROLE_REDUCE_STREAM;
        t.uses.least_rank = larger(t.uses.least_rank, use->is_folded ? 2 : 1);
    }
    trace_region(&t, code->body);
    if (t.uses.least_rank > t.uses.most_rank)
        t.uses.least_rank = t.uses.most_rank;
    ir_function_free(code);
    arena_release(&scratch);
    return t.uses;
}
