/* Calls. A user's kernel is inlined. A function of the library becomes an IR function of its own,
 * once: it takes the scalars of its inputs, and yields its result and then its outputs. */
#include "lower/lowering.h"
#include "syntax/parse.h"

#include <stdio.h>

extern const unsigned char stdlib_source[];
extern const size_t stdlib_source_size;

typedef struct scalars {
    ir_node **items;
    uint32_t count;
} scalars;

frame frame_start(lowering *l, const function *f) {
    l->unit->scalars += f->variable_count;
    return (frame){.function = f,
                   .bindings = ARENA_ARRAY(&l->unit->scratch, binding, f->variable_count),
                   .returning = {.region = l->b.region, .name = "returned"}};
}

ir_node **frame_run(lowering *l, frame *call) {
    frame *caller = l->frame;
    const ir_place *place = l->b.place;
    l->frame = call;
    lower_body(l);
    l->frame = caller;
    l->b.place = place;
    if (call->result_storage.type)
        return reference_load(l, &call->result_storage);
    return call->result ? call->result : value_zero(l, call->function->result);
}

/* ---- The user's kernels ---- */

/* The stream or gather array of the launch that an argument passes down, if it is one. */
static binding origin_of(const lowering *l, const expression *argument) {
    const bool is_named = argument->kind == EXPRESSION_VARIABLE || argument->type == &type_gather;
    if (is_named && argument->variable->role != IR_ROLE_VALUE)
        return l->frame->bindings[argument->variable->number];
    return (binding){.param = NO_PARAM};
}

/* A gather array keeps the caller's boundary modes, unless the parameter has its own. */
static binding bind(lowering *l, const variable *parameter, const expression *argument) {
    binding bound = origin_of(l, argument);
    if (parameter->modes[0] != MODE_NONE)
        memcpy(bound.modes, parameter->modes, sizeof bound.modes);
    if (variable_is_output(parameter) || parameter->role == IR_ROLE_VOUT ||
        argument->type->form == TYPE_ARRAY)
        bound.storage = lower_reference(l, argument);
    else if (!variable_is_array(parameter))
        bound.storage = reference_holding(l, parameter->type, token_text(parameter->name),
                                          lower_value(l, argument));
    return bound;
}

static ir_node **inline_call(lowering *l, const expression *e) {
    const function *f = e->callee;
    frame call = frame_start(l, f);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        call.bindings[i] = bind(l, f->parameters[i], e->operands[i]);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (f->parameters[i]->role == IR_ROLE_OUT)
            reference_store(l, &call.bindings[i].storage, value_zero(l, f->parameters[i]->type));
    return frame_run(l, &call);
}

/* ---- The library ---- */

static void append_value(lowering *l, scalars *list, ir_node *const *value, const type *t) {
    for (uint32_t i = 0; i < t->scalar_count; i++)
        ARENA_PUSH(&l->unit->scratch, list->items, list->count, value[i]);
}

static reference library_parameter(lowering *l, const variable *v) {
    const char *name = token_text(v->name);
    if (v->role == IR_ROLE_OUT)
        return reference_declare(l, l->b.region, v->type, name);
    ir_node **value = value_new(l, v->type->scalar_count);
    for (uint32_t i = 0; i < v->type->scalar_count; i++)
        value[i] =
            ir_argument(&l->b, ir_scalar(scalar_value_kind(type_scalar_at(v->type, i))), NULL);
    return reference_holding(l, v->type, name, value);
}

/* Gives null after an error, which is a fault of the library's source. */
static const ir_function *lower_library_function(lower_unit *unit, function *f) {
    if (f->lowered)
        return f->lowered;
    const uint32_t earlier_errors = unit->diagnostics->error_count;
    const bool is_recursive = f->body != NULL;
    check_body(unit->library, f);
    if (is_recursive || f->is_broken || unit->diagnostics->error_count > earlier_errors)
        return NULL;

    lowering l = lowering_start(unit, token_text(f->name));
    l.in_library = true;
    frame call = frame_start(&l, f);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        call.bindings[i].storage = library_parameter(&l, f->parameters[i]);
    scalars yields = {0};
    append_value(&l, &yields, frame_run(&l, &call), f->result);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (variable_is_output(f->parameters[i]))
            append_value(&l, &yields, reference_load(&l, &call.bindings[i].storage),
                         f->parameters[i]->type);
    f->lowered = lowering_finish(&l, yields.items, yields.count);
    f->lowered->rare = strncmp(f->lowered->name, "rare_", strlen("rare_")) == 0;
    ir_module *module = unit->module;
    ARENA_PUSH(&module->memory, module->functions, module->function_count, f->lowered);
    return f->lowered;
}

/* The results of the call, or null. */
static ir_node **emit_call(lowering *l, const expression *e, function *f, scalars operands) {
    const ir_function *callee = f ? lower_library_function(l->unit, f) : NULL;
    if (callee)
        return ir_call(&l->b, callee, operands.items, operands.count)->control->results;
    diagnose_error(l->unit->diagnostics, e->where,
                   "the compiler's own library has no sound definition of this");
    l->unit->failed = true;
    return NULL;
}

static ir_node **call_within_library(lowering *l, const expression *e) {
    function *f = e->callee;
    reference *outputs = ARENA_ARRAY(&l->unit->scratch, reference, f->parameter_count);
    scalars operands = {0};
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        const variable *v = f->parameters[i];
        if (variable_is_output(v))
            outputs[i] = lower_reference(l, e->operands[i]);
        if (v->role != IR_ROLE_OUT)
            append_value(l, &operands, lower_value(l, e->operands[i]), v->type);
    }
    ir_node **results = emit_call(l, e, f, operands);
    uint32_t next = f->result->scalar_count;
    for (uint32_t i = 0; results && i < f->parameter_count; i++) {
        if (outputs[i].type) {
            reference_store(l, &outputs[i], results + next);
            next += outputs[i].type->scalar_count;
        }
    }
    return results ? results : value_zero(l, f->result);
}

ir_node **lower_call(lowering *l, const expression *e) {
    return e->callee->in_library ? call_within_library(l, e) : inline_call(l, e);
}

static checker *load_library(lower_unit *unit) {
    arena *memory = &unit->module->memory;
    symbol_table *symbols = ARENA_NEW(memory, symbol_table);
    symbols->memory = memory;
    checker *library =
        check_start(symbols, DIALECT_LIBRARY, unit->diagnostics, constant_evaluator(unit));
    const source_file *file =
        source_from_text(memory, "<library>", (const char *)stdlib_source, stdlib_source_size);
    ast_declarations declarations = {0};
    if (parse_file(symbols, token_scan(symbols, file), unit->diagnostics, &declarations))
        check_file(library, declarations);
    return library;
}

ir_node *lower_library_call(lowering *l, const expression *e, const char *name,
                            ir_node *const *operands, uint32_t count) {
    lower_unit *unit = l->unit;
    if (!unit->library)
        unit->library = load_library(unit);
    char full_name[32];
    snprintf(full_name, sizeof full_name, "%s_%s", name,
             operands[0]->type.kind == IR_F64 ? "f64" : "f32");
    ir_node **results = emit_call(l, e, check_find_function(unit->library, full_name),
                                  (scalars){(ir_node **)operands, count});
    return results ? results[0] : value_zero(l, e->type)[0];
}
