/* An entry point: it reads its values and streams, runs its body, and writes its outputs. */
#include "ir/arith.h"
#include "lower/lowering.h"

#include <math.h>

static void describe_params(lower_unit *unit, const function *f, ir_kernel *kernel) {
    arena *memory = &unit->module->memory;
    ir_param *params = NULL;
    if (!function_has_domain(f))
        ARENA_PUSH(memory, params, kernel->param_count,
                   ((ir_param){.name = "domain", .role = IR_ROLE_DOMAIN}));
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        const variable *v = f->parameters[i];
        const ir_role role = f->scans && variable_is_reduced(v) ? IR_ROLE_OUT : v->role;
        const ir_param param = {.name = token_text(v->name),
                                .role = role,
                                .element = layout_element(unit, v->type),
                                .rank = v->rank,
                                .brackets = v->brackets,
                                .inout = v->is_inout};
        ARENA_PUSH(memory, params, kernel->param_count, param);
        if (role == IR_ROLE_VOUT)
            ARENA_PUSH(
                memory, params, kernel->param_count,
                ((ir_param){.name = arena_format(memory, "%s_count", param.name),
                            .role = IR_ROLE_PUSH_COUNT,
                            .element = layout_element(unit, type_numeric(SCALAR_ULONG, 1))}));
    }
    kernel->params = params;
}

static ir_node **fold_start(lowering *l, const variable *v) {
    ir_node **value = value_new(l, v->type->scalar_count);
    for (uint32_t i = 0; i < v->type->scalar_count; i++) {
        const scalar_kind scalar = type_scalar_at(v->type, i);
        const ir_kind kind = scalar_memory_kind(scalar);
        ir_node *start =
            ir_const(&l->b, ir_scalar(ir_value_kind(kind)), ir_fold_start(v->fold_ops[i], kind));
        value[i] = scalar_convert(l, start, scalar_promoted(scalar), scalar);
    }
    return value;
}

/* See combiner.c. */
static ir_node **old_result(lowering *l, const variable *v) {
    ir_node **value = value_new(l, v->type->scalar_count);
    for (uint32_t i = 0; i < v->type->scalar_count; i++) {
        const scalar_kind scalar = type_scalar_at(v->type, i);
        const ir_type held = ir_scalar(ir_value_kind(scalar_memory_kind(scalar)));
        value[i] = scalar_from_memory(l, ir_argument(&l->b, held, NULL), scalar);
    }
    return value;
}

static ir_node **first_value(lowering *l, const variable *v, uint16_t param) {
    if (variable_is_combined(v))
        return old_result(l, v);
    if (variable_is_reduced(v))
        return fold_start(l, v);
    if (v->role == IR_ROLE_OUT || v->role == IR_ROLE_VOUT)
        return value_zero(l, v->type);
    const ir_node value = {.op = IR_INPUT, .detail = {.kind = IR_INPUT_VALUE, .param = param}};
    const ir_node element = {.op = IR_READ, .detail.param = param};
    return scalar_read_fields(l, v->type, v->role == IR_ROLE_VALUE ? value : element);
}

/* See binding.term. It has no type where the variable needs none. */
static reference declare_term(lowering *l, const variable *v) {
    ir_node **value = fold_start(l, v);
    bool needed = false;
    for (uint32_t i = 0; i < v->type->scalar_count; i++) {
        const ir_kind kind = value[i]->type.kind;
        const ir_op op = v->fold_ops[i];
        if (!ir_is_real(kind) || (op != IR_MIN && op != IR_MAX))
            continue;
        const double far = op == IR_MIN ? INFINITY : -INFINITY;
        value[i] = ir_const(&l->b, value[i]->type, ir_bits_of_real(kind, far));
        needed = true;
    }
    return needed ? reference_holding(l, v->type, token_text(v->name), value) : (reference){0};
}

static binding bind_parameter(lowering *l, const variable *v, uint16_t param) {
    binding bound = {.param = param};
    memcpy(bound.modes, v->modes, sizeof bound.modes);
    if (!variable_is_array(v))
        bound.storage =
            reference_holding(l, v->type, token_text(v->name), first_value(l, v, param));
    if (variable_is_reduced(v))
        bound.term = declare_term(l, v);
    return bound;
}

static void write_result(lowering *l, ir_kernel *kernel, const variable *v, const binding *bound) {
    const uint32_t count = v->type->scalar_count;
    ir_node **value = reference_load(l, bound->term.type ? &bound->term : &bound->storage);
    for (uint32_t i = 0; i < count; i++)
        value[i] = scalar_to_memory(l, value[i]);
    if (variable_is_output(v)) {
        ir_make(&l->b, IR_WRITE, ir_scalar(IR_VOID), (ir_detail){.param = (uint16_t)bound->param},
                value, count);
        return;
    }
    ir_fold *folds = (ir_fold *)kernel->folds;
    for (uint32_t i = 0; i < count; i++) {
        ir_make(&l->b, IR_FOLD, ir_scalar(IR_VOID), (ir_detail){.index = kernel->fold_count},
                &value[i], 1);
        ARENA_PUSH(&l->unit->module->memory, folds, kernel->fold_count,
                   ((ir_fold){(uint32_t)bound->param, i, v->fold_ops[i]}));
    }
    kernel->folds = folds;
}

void lower_kernel(lower_unit *unit, const function *f) {
    ir_kernel kernel = {.name = token_text(f->name), .place = lowering_place(unit, f->name)};
    describe_params(unit, f, &kernel);
    lowering l = lowering_start(unit, kernel.name);
    l.check = unit->check;
    l.kernel = &kernel;
    l.params = kernel.params;
    l.b.place = kernel.place;

    frame call = frame_start(&l, f);
    uint16_t param = function_has_domain(f) ? 0 : 1;
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        call.bindings[i] = bind_parameter(&l, f->parameters[i], param);
        param = (uint16_t)(param + (f->parameters[i]->role == IR_ROLE_VOUT ? 2 : 1));
    }
    frame_run(&l, &call);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (variable_is_output(f->parameters[i]) || variable_is_reduced(f->parameters[i]))
            write_result(&l, &kernel, f->parameters[i], &call.bindings[i]);

    kernel.sites = l.sites;
    kernel.site_count = l.site_count;
    kernel.scans = f->scans;
    kernel.body = lowering_finish(&l, NULL, 0);
    if (kernel.body->body->argument_count > 0 && !unit->failed)
        lower_combiners(unit, f, call.bindings, &kernel);
    ARENA_PUSH(&unit->module->memory, unit->module->kernels, unit->module->kernel_count, kernel);
}
