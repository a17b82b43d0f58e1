/* Kernels: their parameters, their bodies, and the warnings about the two together. */
#include "base/spelling.h"
#include "types/checker.h"

static const char *const mode_names[MODE_COUNT] = {"", "clamp", "wrap", "mirror", "zero", "drop"};

static const uint32_t parameter_qualifiers =
    QUALIFIER_BIT(CONST) | QUALIFIER_BIT(IN) | QUALIFIER_BIT(ITER) | QUALIFIER_BIT(OUT) |
    QUALIFIER_BIT(INOUT) | QUALIFIER_BIT(REDUCE) | QUALIFIER_BIT(VOUT);

static const uint32_t function_qualifiers =
    QUALIFIER_BIT(CONST) | QUALIFIER_BIT(STATIC) | QUALIFIER_BIT(INLINE) | QUALIFIER_BIT(KERNEL) |
    QUALIFIER_BIT(REDUCE) | QUALIFIER_BIT(SCAN) | QUALIFIER_BIT(PIPELINE);

/* ---- Parameters ---- */

static gather_mode mode_named(checker *c, const token *name) {
    spelling search = spelling_start(token_text(name));
    for (gather_mode mode = MODE_CLAMP; mode < MODE_COUNT; mode++) {
        if (token_is(name, mode_names[mode]))
            return mode;
        spelling_consider(&search, mode_names[mode]);
    }
    diagnose_error(c->diagnostics, token_alone(name), "unknown boundary mode '%s'; %s",
                   token_text(name),
                   search.best ? arena_format(c->memory, "did you mean '%s'?", search.best)
                               : "an array takes 'clamp', 'wrap', 'mirror', 'zero' or 'drop'");
    return MODE_NONE;
}

static void take_modes(checker *c, variable *v, ast_words modes) {
    if (modes.count == 0)
        return;
    const token_range where = {modes.items[0], modes.items[0], modes.items[modes.count - 1]};
    if (!variable_is_array(v))
        diagnose_error(c->diagnostics, where,
                       "only a gather or scatter array, such as '%s[]', has a boundary mode",
                       token_text(v->name));
    else if (modes.count != 1 && modes.count != v->rank)
        diagnose_error(
            c->diagnostics, where,
            "'%s' has rank %u, but %u boundary modes; give one, or one for each dimension",
            token_text(v->name), v->rank, modes.count);
    else
        for (uint32_t i = 0; i < v->rank; i++)
            v->modes[i] = mode_named(c, modes.items[modes.count == 1 ? 0 : i]);
    bool drops = false;
    for (uint32_t i = 0; i < v->rank; i++)
        drops = drops || v->modes[i] == MODE_DROP;
    if (drops && v->role == IR_ROLE_GATHER)
        diagnose_error(c->diagnostics, where,
                       "'drop' is for the writes to a scatter array; a gather array takes 'zero'");
}

/* The one word among `in`, `out` and the like, or null. */
static const token *direction_of(checker *c, const specified *kind) {
    const token *found = NULL;
    for (qualifier q = QUALIFIER_REDUCE; q <= QUALIFIER_VOUT; q++) {
        const token *word = kind->qualifiers[q];
        if (word && found && !token_is_any(word, "in iter"))
            diagnose_error(c->diagnostics, token_alone(word), "'%s' cannot be combined with '%s'%s",
                           token_text(word), token_text(found),
                           token_is(found, "in") ? "; write 'inout' for both" : "");
        found = word ? word : found;
    }
    return found;
}

static ir_role role_of(const token *direction, const ast_declarator *source) {
    if (source->lengths.count > 0)
        return direction && token_is_any(direction, "out inout") ? IR_ROLE_SCATTER : IR_ROLE_GATHER;
    if (direction && token_is(direction, "reduce"))
        return source->stream ? IR_ROLE_REDUCE_STREAM : IR_ROLE_REDUCE;
    if (direction && token_is(direction, "vout"))
        return IR_ROLE_VOUT;
    if (direction && token_is_any(direction, "out inout"))
        return token_is(direction, "out") ? IR_ROLE_OUT : IR_ROLE_INOUT;
    return source->stream ? IR_ROLE_IN : IR_ROLE_VALUE;
}

/* What is wrong with a parameter's form, or null. */
static const char *parameter_fault(const specified *kind, const token *direction,
                                   const ast_declarator *source) {
    const bool writes = direction && !token_is_any(direction, "in iter");
    if (direction && token_is(direction, "vout") && !source->stream)
        return "only a stream can be pushed to; write 'vout T a<>'";
    if (source->lengths.count > 0 && source->stream)
        return "a parameter is either a stream 'a<>' or a gather array 'a[]'";
    if (source->lengths.count > 0 && writes && token_is(direction, "reduce"))
        return "a reduction's result is written 'reduce T r' or 'reduce T r<>'";
    if (source->lengths.count > IR_AXES)
        return writes ? "a scatter array has at most 4 dimensions"
                      : "a gather array has at most 4 dimensions";
    if (source->shape.count > 0)
        return "a stream parameter takes its shape from the caller; leave '<>' empty";
    if (writes && kind->qualifiers[QUALIFIER_CONST])
        return "an output cannot be 'const'";
    if (kind->type == &type_void)
        return "a parameter cannot have type 'void'";
    if (kind->type && kind->type->form == TYPE_ARRAY)
        return "a parameter cannot have an array type; put the array in a struct";
    return NULL;
}

static variable *check_parameter(checker *c, const ast_declaration *source) {
    const specified kind = check_specifiers(c, source->specifiers, parameter_qualifiers, NULL);
    const ast_words words = source->specifiers->words;
    if (source->declarators.count == 0)
        return CHECK_FAIL(c, token_alone(words.items[words.count - 1]),
                          "this parameter needs a name");
    const ast_declarator *declarator = source->declarators.items[0];
    const token *direction = direction_of(c, &kind);
    const char *fault = parameter_fault(&kind, direction, declarator);
    variable *v = check_new_variable(c, declarator->name, NULL);
    if (declarator->pointer) {
        check_report_pointer(c, declarator->pointer);
    } else if (fault) {
        diagnose_error(c->diagnostics, (token_range){v->name, words.items[0], v->name}, "%s",
                       fault);
    } else {
        v->type = kind.type;
        v->role = role_of(direction, declarator);
        v->rank = declarator->lengths.count;
        v->brackets = v->rank;
        v->is_inout = direction && token_is(direction, "inout");
        v->is_const = kind.qualifiers[QUALIFIER_CONST] != NULL;
        if (in_pipeline(c))
            pipeline_adopt_parameter(c, v, declarator, direction);
        else
            take_modes(c, v, declarator->modes);
    }
    return v;
}

static bool is_just_void(ast_declarations parameters) {
    return parameters.count == 1 && parameters.items[0]->declarators.count == 0 &&
           token_is(parameters.items[0]->specifiers->words.items[0], "void");
}

static void check_parameters(checker *c, function *f) {
    const ast_declarations given = f->source->parameters;
    if (given.count > LIMIT_PARAMETERS)
        diagnose_error(c->diagnostics, token_alone(f->name),
                       "'%s' has %u parameters, which is past the limit of %d", token_text(f->name),
                       given.count, LIMIT_PARAMETERS);
    c->function = f;
    for (uint32_t i = 0; i < given.count && !is_just_void(given); i++) {
        variable *v = check_parameter(c, given.items[i]);
        f->is_broken = f->is_broken || !v || !v->type;
        if (v) {
            ARENA_PUSH(c->memory, f->parameters, f->parameter_count, v);
            f->reduces = f->reduces || variable_is_reduced(v);
        }
    }
    c->function = NULL;
}

/* ---- Signatures ---- */

static void check_result(checker *c, function *f, const specified *kind) {
    const ast_declarator *head = f->source->declarators.items[0];
    const token_range where = token_alone(f->name);
    const type *t = kind->type;
    if (head->pointer)
        check_report_pointer(c, head->pointer);
    else if (head->stream || head->lengths.count > 0 || (t && t->form == TYPE_ARRAY))
        diagnose_error(c->diagnostics, where,
                       "a kernel cannot return an array or a stream; use an 'out' parameter");
    else if (t && t != &type_void && f->is_pipeline)
        diagnose_error(c->diagnostics, where,
                       "a pipeline returns 'void'; give a result back as 'out %s result'", t->name);
    else if (t && t != &type_void && f->reduces)
        diagnose_error(c->diagnostics, where, "a kernel with a 'reduce' parameter returns 'void'");
    else if (kind->qualifiers[QUALIFIER_REDUCE] && !f->reduces && !f->is_broken)
        diagnose_error(c->diagnostics, where,
                       "the reduction '%s' needs a result, such as 'reduce float r'",
                       token_text(f->name));
    else
        f->result = t;
    f->is_broken = f->is_broken || !f->result;
}

static void check_scan(checker *c, const function *f) {
    if (!f->reduces)
        diagnose_error(c->diagnostics, token_alone(f->name),
                       "the scan '%s' needs a result, such as 'reduce float r<>'",
                       token_text(f->name));
    for (uint32_t i = 0; i < f->parameter_count; i++)
        if (f->parameters[i]->role == IR_ROLE_REDUCE)
            diagnose_error(c->diagnostics, token_alone(f->parameters[i]->name),
                           "a scan gives a result for every element; write '%s<>'",
                           token_text(f->parameters[i]->name));
}

/* A prototype adds nothing, since every kernel is known throughout the file. */
void check_signature(checker *c, const ast_declaration *source) {
    if (!source->body)
        return;
    const specified kind = check_specifiers(c, source->specifiers, function_qualifiers, NULL);
    function *f = ARENA_NEW(c->memory, function);
    f->name = source->declarators.items[0]->name;
    f->source = source;
    f->is_pipeline = kind.qualifiers[QUALIFIER_PIPELINE] != NULL;
    f->in_library = c->language == DIALECT_LIBRARY;
    scope_declare(c, f->name)->function = f;
    f->scans = kind.qualifiers[QUALIFIER_SCAN] != NULL;
    const uint32_t earlier_errors = c->diagnostics->error_count;
    check_parameters(c, f);
    if (f->scans && !f->is_broken)
        check_scan(c, f);
    f->is_broken = f->is_broken || c->diagnostics->error_count > earlier_errors;
    check_result(c, f, &kind);
    ARENA_PUSH(c->memory, c->functions, c->function_count, f);
}

/* ---- Bodies ---- */

static void warn_of_idle_parameters(checker *c, const function *f) {
    for (uint32_t i = 0; i < f->parameter_count; i++) {
        const variable *v = f->parameters[i];
        if ((v->role == IR_ROLE_OUT || variable_is_reduced(v)) && !v->is_written)
            diagnose_warning(c->diagnostics, token_alone(v->name),
                             "the output '%s' is never written, so it is always zero",
                             token_text(v->name));
        else if (!v->is_used)
            diagnose_warning(c->diagnostics, token_alone(v->name), "unused parameter '%s'",
                             token_text(v->name));
    }
}

void check_body(checker *c, function *f) {
    if (f->body)
        return;
    const uint32_t earlier_errors = c->diagnostics->error_count;
    c->function = f;
    c->jumps_allowed = JUMP_RETURN;
    c->has_gaps = false;
    c->reduce_uses = NULL;
    c->reduce_use_count = 0;
    scope_enter(c);
    for (uint32_t i = 0; i < f->parameter_count; i++)
        scope_declare(c, f->parameters[i]->name)->variable = f->parameters[i];
    f->body = check_block(c, f->source->body);
    scope_leave(c);

    if (c->diagnostics->error_count == earlier_errors && !c->has_gaps && !f->is_broken &&
        !f->in_library) {
        fold_finish(c);
        warn_of_idle_parameters(c, f);
        if (f->result != &type_void && !f->body->ends)
            diagnose_warning(c->diagnostics, token_alone(f->source->body->where.last),
                             "'%s' can reach its end without a 'return', and then gives zero",
                             token_text(f->name));
    }
    c->function = NULL;
}
