/* A pipeline: scalar code for the host, with steps on streams. The pipelines that it calls are
 * inlined, so that it is compiled as a whole. */
#include "lower/lowering.h"

/* A step that is being put together. */
typedef struct draft {
    ir_given *given;
    uint32_t given_count;
    ir_node **operands;
    uint32_t operand_count;
} draft;

static arena *memory_of(const lowering *l) {
    return &l->unit->module->memory;
}

static uint32_t add_slot(lowering *l, const char *name, const type *t) {
    const ir_slot added = {name, layout_element(l->unit, t), l->slot_count};
    ARENA_PUSH(memory_of(l), l->slots, l->slot_count, added);
    return added.root;
}

static void give_slot(lowering *l, draft *d, ir_given_kind kind, uint32_t slot) {
    ARENA_PUSH(memory_of(l), d->given, d->given_count, ((ir_given){.kind = kind, .slot = slot}));
}

static void give_scalars(lowering *l, draft *d, ir_given given, ir_node *const *scalars) {
    given.first = d->operand_count;
    ARENA_PUSH(memory_of(l), d->given, d->given_count, given);
    for (uint32_t i = 0; i < given.count; i++)
        ARENA_PUSH(&l->unit->scratch, d->operands, d->operand_count,
                   scalar_to_memory(l, scalars[i]));
}

static void give_value(lowering *l, draft *d, const type *t, ir_node *const *value) {
    give_scalars(l, d,
                 (ir_given){.kind = IR_GIVEN_VALUE,
                            .count = t->scalar_count,
                            .element = layout_element(l->unit, t)},
                 value);
}

static const ir_step *step_of(lowering *l, ir_action action, const ir_kernel *kernel,
                              const draft *d) {
    const ir_step made = {action, kernel, d->given, d->given_count};
    return arena_copy(memory_of(l), &made, 1, sizeof made);
}

static void emit_step(lowering *l, ir_action action, const ir_kernel *kernel, const draft *d) {
    ir_make(&l->b, IR_STEP, ir_scalar(IR_VOID), (ir_detail){.step = step_of(l, action, kernel, d)},
            d->operands, d->operand_count);
}

static draft draft_on(lowering *l, uint32_t slot) {
    draft d = {0};
    give_slot(l, &d, IR_GIVEN_STREAM, slot);
    return d;
}

static void emit_on_two(lowering *l, ir_action action, uint32_t first, ir_given_kind kind,
                        uint32_t second) {
    draft d = draft_on(l, first);
    give_slot(l, &d, kind, second);
    emit_step(l, action, NULL, &d);
}

static ir_node query_on(lowering *l, ir_action action, uint32_t slot) {
    const draft d = draft_on(l, slot);
    return (ir_node){.op = IR_QUERY, .detail.step = step_of(l, action, NULL, &d)};
}

/* ---- Streams and shapes ---- */

static bool is_stream(const expression *e) {
    return e->kind == EXPRESSION_STEP ? ir_action_makes_view(e->step->action)
                                      : e->kind == EXPRESSION_VARIABLE && e->variable->is_stream;
}

static void give(lowering *l, draft *d, const expression *e);

/* A view gets a slot of its own, with the given name unless that is null. */
static uint32_t lower_stream(lowering *l, const expression *e, const char *name) {
    if (e->kind == EXPRESSION_VARIABLE)
        return (uint32_t)l->frame->bindings[e->variable->number].param;
    const ir_action action = e->step->action;
    const uint32_t view = add_slot(l, name ? name : ir_action_name(action), e->type);
    draft d = draft_on(l, view);
    for (uint32_t i = 0; i < e->operand_count; i++)
        give(l, &d, e->operands[i]);
    if (action != IR_DO_GRID)
        l->slots[view].root = l->slots[d.given[1].slot].root;
    emit_step(l, action, NULL, &d);
    return view;
}

static void give_shape(lowering *l, draft *d, const expression *e) {
    if (is_stream(e->operands[0])) {
        give_slot(l, d, IR_GIVEN_SHAPE_OF, lower_stream(l, e->operands[0], NULL));
        return;
    }
    ir_node *extents[IR_AXES];
    for (uint32_t i = 0; i < e->operand_count; i++)
        extents[i] = lower_value(l, e->operands[i])[0];
    give_scalars(l, d, (ir_given){.kind = IR_GIVEN_SHAPE, .count = e->operand_count}, extents);
}

static void give(lowering *l, draft *d, const expression *e) {
    if (is_stream(e))
        give_slot(l, d, IR_GIVEN_STREAM, lower_stream(l, e, NULL));
    else if (e->type == &type_void)
        give_shape(l, d, e);
    else
        give_value(l, d, e->type, lower_value(l, e));
}

static void lower_declaration(lowering *l, const expression *e) {
    const variable *v = e->step->declared;
    const char *name = token_text(v->name);
    const uint32_t slot = v->view ? lower_stream(l, v->view, name) : add_slot(l, name, v->type);
    l->frame->bindings[v->number] = (binding){.param = (int)slot};
    if (v->view)
        return;
    draft d = draft_on(l, slot);
    give(l, &d, e->operands[0]);
    emit_step(l, IR_DO_NEW, NULL, &d);
}

static ir_node **lower_extent(lowering *l, const expression *e) {
    ir_node model = query_on(l, IR_ASK_EXTENT, lower_stream(l, e->operands[0], NULL));
    model.type = ir_scalar(IR_I64);
    ir_node **value = value_new(l, IR_AXES);
    for (uint32_t axis = 0; axis < IR_AXES; axis++) {
        model.detail.index = axis;
        value[axis] = ir_convert(&l->b, IR_I32, ir_emit(&l->b, &model));
    }
    return value;
}

/* ---- Calls of kernels ---- */

static const ir_kernel *kernel_of(const lowering *l, const function *f) {
    const ir_kernel *kernel = l->unit->module->kernels;
    while (kernel->name != token_text(f->name))
        kernel++;
    return kernel;
}

static const type *result_type(ir_role role, const expression *argument) {
    return role == IR_ROLE_PUSH_COUNT ? type_numeric(SCALAR_ULONG, 1) : argument->type;
}

static uint32_t add_result(lowering *l, ir_role role, const expression *argument) {
    const char *name = token_text(expression_root(argument)->variable->name);
    const uint32_t slot =
        add_slot(l, arena_format(memory_of(l), "%s_result", name), result_type(role, argument));
    draft d = draft_on(l, slot);
    give_scalars(l, &d, (ir_given){.kind = IR_GIVEN_SHAPE, .count = 1},
                 value_of_scalar(l, ir_int(&l->b, IR_I64, 1)));
    emit_step(l, IR_DO_NEW, NULL, &d);
    return slot;
}

/* A scalar result goes to a stream of one element, and from there to its variable. */
static void lower_launch(lowering *l, const expression *e) {
    const ir_kernel *kernel = kernel_of(l, e->step->callee);
    reference *results = ARENA_ARRAY(&l->unit->scratch, reference, e->operand_count);
    draft d = {0};
    for (uint32_t i = 0; i < e->operand_count; i++) {
        const ir_role role = kernel->params[i].role;
        if (role == IR_ROLE_VALUE || role == IR_ROLE_DOMAIN || is_stream(e->operands[i])) {
            give(l, &d, e->operands[i]);
        } else {
            results[i] = lower_reference(l, e->operands[i]);
            give_slot(l, &d, IR_GIVEN_STREAM, add_result(l, role, e->operands[i]));
        }
    }
    emit_step(l, IR_DO_CALL, kernel, &d);
    for (uint32_t i = 0; i < e->operand_count; i++) {
        if (!results[i].type)
            continue;
        const type *t = result_type(kernel->params[i].role, e->operands[i]);
        ir_node **value = scalar_read_fields(l, t, query_on(l, IR_ASK_FIELD, d.given[i].slot));
        if (t != results[i].type)
            value[0] = scalar_convert(l, value[0], t->scalar, results[i].type->scalar);
        reference_store(l, &results[i], value);
    }
}

/* ---- Calls of pipelines ---- */

static binding bind(lowering *l, const variable *parameter, const expression *argument) {
    if (parameter->is_stream)
        return (binding){.param = (int)lower_stream(l, argument, NULL)};
    return (binding){.param = NO_PARAM,
                     .storage =
                         variable_is_output(parameter)
                             ? lower_reference(l, argument)
                             : reference_holding(l, parameter->type, token_text(parameter->name),
                                                 lower_value(l, argument))};
}

/* As in a kernel, a source keeps its old value, and destinations may not overlap. */
static void separate(lowering *l, const frame *call, uint32_t destination, uint32_t other) {
    const variable *v = call->function->parameters[other];
    const uint32_t written = (uint32_t)call->bindings[destination].param;
    const uint32_t slot = (uint32_t)call->bindings[other].param;
    if (!v->is_stream || l->slots[slot].root != l->slots[written].root)
        return;
    if (v->role == IR_ROLE_IN) {
        const uint32_t copy = add_slot(l, token_text(v->name), v->type);
        emit_on_two(l, IR_DO_NEW, copy, IR_GIVEN_SHAPE_OF, slot);
        emit_on_two(l, IR_DO_ASSIGN, copy, IR_GIVEN_STREAM, slot);
        call->bindings[other].param = (int)copy;
    } else if (other > destination) {
        emit_on_two(l, IR_DO_APART, written, IR_GIVEN_STREAM, slot);
    }
}

static void clear_output(lowering *l, const variable *v, const binding *bound) {
    if (v->is_stream) {
        const draft d = draft_on(l, (uint32_t)bound->param);
        emit_step(l, IR_DO_CLEAR, NULL, &d);
    } else {
        reference_store(l, &bound->storage, value_zero(l, v->type));
    }
}

static void inline_pipeline(lowering *l, const expression *e) {
    const function *f = e->step->callee;
    frame call = frame_start(l, f);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        call.bindings[i] = bind(l, f->parameters[i], e->operands[i]);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (f->parameters[i]->is_stream && variable_is_output(f->parameters[i]))
            for (uint32_t other = 0; other < f->parameter_count; other++)
                separate(l, &call, i, other);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (f->parameters[i]->role == IR_ROLE_OUT)
            clear_output(l, f->parameters[i], &call.bindings[i]);
    frame_run(l, &call);
}

static bool has_room(lowering *l, const expression *e) {
    if (l->slot_count <= LIMIT_PIPELINE_STREAMS)
        return true;
    diagnose_error(l->unit->diagnostics, e->where,
                   "with its calls inlined, this is past the limit of %d streams, views and "
                   "results in a pipeline; use a loop instead of repeating code",
                   LIMIT_PIPELINE_STREAMS);
    l->unit->failed = true;
    return false;
}

ir_node **lower_step(lowering *l, const expression *e) {
    const ir_action action = e->step->action;
    if (!has_room(l, e))
        return value_zero(l, e->type);
    if (action == IR_ASK_EXTENT)
        return lower_extent(l, e);
    if (action == IR_DO_NEW) {
        lower_declaration(l, e);
    } else if (action == IR_DO_CALL) {
        (e->step->callee->is_pipeline ? inline_pipeline : lower_launch)(l, e);
    } else {
        const uint32_t first = lower_stream(l, e->operands[0], NULL);
        emit_on_two(l, action, first, IR_GIVEN_STREAM, lower_stream(l, e->operands[1], NULL));
    }
    return value_zero(l, e->type);
}

/* ---- The entry point ---- */

static binding bind_parameter(lowering *l, const variable *v, ir_param *param) {
    const char *name = token_text(v->name);
    const uint32_t slot = add_slot(l, name, v->type);
    const bool is_result = !v->is_stream && variable_is_output(v);
    *param = (ir_param){.name = name,
                        .role = is_result ? IR_ROLE_REDUCE : v->role,
                        .element = l->slots[slot].element,
                        .brackets = v->brackets,
                        .inout = v->is_inout};
    if (v->is_stream)
        return (binding){.param = (int)slot};
    const ir_node field = {.op = IR_INPUT,
                           .detail = {.kind = IR_INPUT_VALUE, .param = (uint16_t)slot}};
    ir_node **value =
        v->role == IR_ROLE_OUT ? value_zero(l, v->type) : scalar_read_fields(l, v->type, field);
    return (binding){.param = NO_PARAM, .storage = reference_holding(l, v->type, name, value)};
}

static bool asks_position(const ir_node *node) {
    return node->op == IR_POSITION || (node->op == IR_INPUT && node->detail.kind != IR_INPUT_VALUE);
}

void lower_pipeline(lower_unit *unit, const function *f, ir_kernel *kernel) {
    lowering l = lowering_start(unit, token_text(f->name));
    ir_param *params = ARENA_ARRAY(memory_of(&l), ir_param, f->parameter_count);
    l.check = unit->check;
    l.params = params;
    l.b.place = kernel->place;

    frame call = frame_start(&l, f);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        call.bindings[i] = bind_parameter(&l, f->parameters[i], &params[i]);
    frame_run(&l, &call);
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        if (params[i].role != IR_ROLE_REDUCE)
            continue;
        draft d = draft_on(&l, i);
        give_value(&l, &d, f->parameters[i]->type, reference_load(&l, &call.bindings[i].storage));
        emit_step(&l, IR_DO_GIVE, NULL, &d);
    }

    const ir_pipeline made = {l.slots, l.slot_count};
    kernel->pipeline = arena_copy(memory_of(&l), &made, 1, sizeof made);
    kernel->params = params;
    kernel->param_count = f->parameter_count;
    kernel->sites = l.sites;
    kernel->site_count = l.site_count;
    kernel->body = lowering_finish(&l, NULL, 0);
    if (ir_contains(kernel->body->body, asks_position))
        diagnose_error(unit->diagnostics, token_alone(f->name),
                       "'%s' asks for a position, itself or in a helper, but only the instances of "
                       "a kernel have one",
                       kernel->name);
}
