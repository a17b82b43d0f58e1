/* Calls of kernels and of built-in functions. */
#include "types/checker.h"

static uint32_t argument_count(const ast_expression *call) {
    return call->operands.count - 1;
}

static const ast_expression *argument(const ast_expression *call, uint32_t index) {
    return call->operands.items[index + 1];
}

/* Finds the errors within the arguments of a call that cannot be made. */
static expression *abandon(checker *c, const ast_expression *call) {
    for (uint32_t i = 0; i < argument_count(call); i++)
        if (argument(call, i)->kind != AST_BRACES && argument(call, i)->kind != AST_STRING)
            check_expression(c, argument(call, i));
    return NULL;
}

bool check_arity(checker *c, const ast_expression *call, uint32_t arity) {
    const uint32_t count = argument_count(call);
    if (count != arity)
        diagnose_error(c->diagnostics, call->where, "too %s arguments: '%s' takes %u, not %u",
                       count < arity ? "few" : "many", token_text(call->where.caret), arity, count);
    return count == arity;
}

/* ---- Kernels ---- */

static bool fits_gather(const expression *e, const variable *parameter) {
    if (e->type->form == TYPE_GATHER)
        return e->operand_count == 0 && e->variable->rank == parameter->rank &&
               e->variable->type == parameter->type;
    const type *t = e->type;
    uint32_t rank = 0;
    for (; t->form == TYPE_ARRAY; t = t->element)
        rank++;
    return rank == parameter->rank && t == parameter->type;
}

static expression *gather_argument(checker *c, const ast_expression *source,
                                   const variable *parameter) {
    expression *e = check_expression(c, source);
    if (e && !fits_gather(e, parameter))
        return CHECK_FAIL(c, e->where, "'%s' takes a whole array of '%s' with rank %u",
                          token_text(parameter->name), parameter->type->name, parameter->rank);
    return !e || parameter->role == IR_ROLE_GATHER || scatter_may_bind(c, e, parameter) ? e : NULL;
}

expression *check_output_argument(checker *c, const ast_expression *source,
                                  const variable *parameter) {
    expression *e = check_value(c, source);
    if (e && e->type != parameter->type)
        return CHECK_FAIL(c, e->where,
                          "the output '%s' must be bound to a variable of type '%s', not '%s'",
                          token_text(parameter->name), parameter->type->name, e->type->name);
    return e && check_writable(c, e) && scatter_may_bind(c, e, parameter) ? e : NULL;
}

/* The stream itself, which a called kernel or `push` appends to. */
static expression *vout_argument(checker *c, const ast_expression *source, const char *user) {
    expression *e = check_value(c, source);
    if (e && (e->kind != EXPRESSION_VARIABLE || e->variable->role != IR_ROLE_VOUT))
        return CHECK_FAIL(c, e->where,
                          "'%s' takes the name of a 'vout' stream, as in 'r = value; push(r);'",
                          user);
    return e;
}

static expression *check_argument(checker *c, const ast_expression *source,
                                  const variable *parameter) {
    const uint32_t earlier_errors = c->diagnostics->error_count;
    expression *e = NULL;
    if (variable_is_array(parameter))
        e = gather_argument(c, source, parameter);
    else if (parameter->role == IR_ROLE_VOUT)
        e = vout_argument(c, source, token_text(parameter->name))
                ? check_output_argument(c, source, parameter)
                : NULL;
    else if (variable_is_output(parameter))
        e = check_output_argument(c, source, parameter);
    else
        e = check_initialiser(c, source, parameter->type, "in an argument");
    if (c->diagnostics->error_count > earlier_errors)
        diagnose_note(c->diagnostics, token_alone(parameter->name), "it is passed to '%s' here",
                      token_text(parameter->name));
    return e;
}

static expression *call_kernel(checker *c, const ast_expression *call, function *callee) {
    if (callee->is_broken)
        return abandon(c, call);
    if (callee->reduces)
        diagnose_error(c->diagnostics, call->where,
                       "the reduction '%s' runs over a whole stream, so only the host or a "
                       "pipeline can call it",
                       token_text(callee->name));
    if (callee->reduces || !check_arity(c, call, callee->parameter_count)) {
        scope_note_declaration(c, callee->name);
        return abandon(c, call);
    }
    expression **arguments = ARENA_ARRAY(c->memory, expression *, callee->parameter_count);
    for (uint32_t i = 0; i < callee->parameter_count; i++)
        arguments[i] = check_argument(c, argument(call, i), callee->parameters[i]);
    if (c->function)
        ARENA_PUSH(c->memory, c->function->calls, c->function->call_count,
                   ((call_site){callee, call->where.caret}));
    expression *e = expression_new(c, EXPRESSION_CALL, callee->result, call->where, arguments,
                                   callee->parameter_count);
    if (e)
        e->callee = callee;
    return e;
}

/* ---- Built-in functions of numbers ---- */

static const type *operand_type(checker *c, const builtin *row, token_range where,
                                expression *const *arguments) {
    const type *t = convert_common_type(c, arguments, row->arity, where);
    if (!t)
        return NULL;
    const scalar_kind first = scalar_promoted(arguments[0]->type->scalar);
    switch (row->takes) {
    case TAKES_REALS:
        return type_is_real(t) ? t : type_with_scalar(t, SCALAR_FLOAT);
    case TAKES_REAL_AND_INT:
        return type_with_scalar(t, first == SCALAR_DOUBLE ? first : SCALAR_FLOAT);
    case TAKES_BOOLS:
        return type_with_scalar(t, SCALAR_BOOL);
    case TAKES_ULONGS:
        return type_with_scalar(t, SCALAR_ULONG);
    case TAKES_INTEGERS:
        return !type_is_real(t)
                   ? t
                   : CHECK_FAIL(c, where, "'%s' takes integers, not '%s'", row->name, t->name);
    case TAKES_TRIPLES:
        return t->lanes == 3 || (t->lanes > 3 && c->language == DIALECT_BROOK)
                   ? type_numeric(t->scalar, 3)
                   : CHECK_FAIL(c, where, "'%s' takes vectors of 3 components, not '%s'", row->name,
                                t->name);
    default:
        return t;
    }
}

static const type *bit_cast_type(checker *c, const builtin *row, const expression *e) {
    const uint32_t size = type_numeric(row->gives, 1)->size;
    const scalar_kind scalar =
        e->flexible && size == sizeof(double) ? SCALAR_DOUBLE : scalar_promoted(e->type->scalar);
    if (type_numeric(scalar, 1)->size == size)
        return type_with_scalar(e->type, scalar);
    return CHECK_FAIL(c, e->where, "'%s' takes %u-bit values, not '%s'", row->name, 8 * size,
                      e->type->name);
}

static expression *builtin_node(checker *c, const builtin *row, const type *t, token_range where,
                                expression *const *operands, uint32_t count) {
    expression *e = expression_new(c, EXPRESSION_BUILTIN, t, where, operands, count);
    if (!e)
        return NULL;
    e->builtin = row;
    e->cheap = e->cheap && row->recipe != RECIPE_LIBRARY && t != &type_void;
    e->constant = e->constant && row->takes != TAKES_SPECIAL && row->takes != TAKES_NOTHING;
    return e;
}

/* A real function of integers alone has no reason to be float either. */
expression *apply_builtin(checker *c, const builtin *row, token_range where,
                          expression **arguments) {
    bool flexible = false;
    bool has_real = false;
    for (uint32_t i = 0; i < row->arity; i++) {
        if (!type_is_numeric(arguments[i]->type))
            return CHECK_FAIL(c, arguments[i]->where, "'%s' takes numbers, not '%s'", row->name,
                              arguments[i]->type->name);
        flexible = flexible || arguments[i]->flexible;
        has_real = has_real || type_is_real(arguments[i]->type);
    }
    const type *t = row->takes == TAKES_BITS ? bit_cast_type(c, row, arguments[0])
                                             : operand_type(c, row, where, arguments);
    if (!t)
        return NULL;
    for (uint32_t i = 0; i < row->arity; i++) {
        const bool is_int = row->takes == TAKES_REAL_AND_INT && i == 1;
        arguments[i] =
            convert_to(c, arguments[i], is_int ? type_with_scalar(t, SCALAR_INT) : t, "");
    }
    const type *result = type_numeric(row->gives == GIVES_SAME ? t->scalar : row->gives,
                                      builtin_gives_scalar(row) ? 1 : t->lanes);
    expression *e = builtin_node(c, row, result, where, arguments, row->arity);
    if (e && row->gives == GIVES_SAME && t->scalar == SCALAR_FLOAT)
        e->flexible = flexible || !has_real;
    return e;
}

/* ---- The other built-in functions ---- */

static bool has_position(const checker *c, const builtin *row, const expression *e) {
    if (e->type->form == TYPE_ARRAY)
        return row->recipe == RECIPE_EXTENT && e->kind == EXPRESSION_VARIABLE;
    if (e->type->form == TYPE_GATHER)
        return e->operand_count == 0 &&
               (row->recipe == RECIPE_EXTENT || c->language == DIALECT_BROOK);
    return e->kind == EXPRESSION_VARIABLE && e->variable->role != IR_ROLE_VALUE &&
           !variable_is_reduced(e->variable) &&
           (e->variable->role != IR_ROLE_VOUT || row->recipe == RECIPE_INDEXOF);
}

static expression *call_position(checker *c, const ast_expression *call, const builtin *row) {
    expression *stream = row->arity ? check_expression(c, argument(call, 0)) : NULL;
    if (stream && !has_position(c, row, stream))
        return CHECK_FAIL(c, stream->where, "'%s' takes the name of %s", row->name,
                          row->recipe == RECIPE_EXTENT
                              ? "an input or output stream, or of an array"
                              : "an input or output stream; 'instance()' needs none");
    expression *e =
        builtin_node(c, row, type_numeric(row->gives, IR_AXES), call->where, &stream, row->arity);
    if (e)
        e->narrows = e->cheap = true;
    return e;
}

static expression *call_builtin(checker *c, const ast_expression *call, const builtin *row) {
    if (row->recipe == RECIPE_PRINTF)
        return check_printf(c, call);
    if (!check_arity(c, call, row->arity))
        return abandon(c, call);
    if (row->recipe == RECIPE_ASSERT) {
        expression *condition = check_condition(c, argument(call, 0), "assert");
        return builtin_node(c, row, &type_void, call->where, &condition, 1);
    }
    if (row->recipe == RECIPE_PUSH) {
        expression *stream = vout_argument(c, argument(call, 0), row->name);
        return builtin_node(c, row, &type_void, call->where, &stream, 1);
    }
    if (row->takes == TAKES_SPECIAL)
        return call_position(c, call, row);
    if (row->takes == TAKES_NOTHING)
        return builtin_node(c, row, type_numeric(row->gives, 1), call->where, NULL, 0);
    expression *arguments[3] = {NULL};
    bool sound = true;
    for (uint32_t i = 0; i < row->arity; i++) {
        arguments[i] = check_value(c, argument(call, i));
        sound = sound && arguments[i];
    }
    return sound && arguments[0] ? apply_builtin(c, row, call->where, arguments) : NULL;
}

/* ---- What is called ---- */

static bool has_only_literals(const ast_expression *call) {
    for (uint32_t i = 0; i < argument_count(call); i++)
        if (argument(call, i)->kind != AST_LITERAL)
            return false;
    return argument_count(call) > 0;
}

/* A variable hides a function only where the call could be a swizzle, so that
 * `float length = length(v)` and `int4 instance = instance()` work. */
expression *check_call(checker *c, const ast_expression *source) {
    if (source->operands.items[0]->kind != AST_NAME)
        return check_numbered_swizzle(c, source);
    const token *name = source->where.caret;
    const entity *nearest = scope_find(name);
    const variable *v = nearest ? nearest->variable : NULL;
    function *callee = name->symbol->global ? name->symbol->global->function : NULL;
    const builtin *row = callee ? NULL : builtin_named(token_text(name));
    if (row && row->name[0] == '_' && c->language != DIALECT_LIBRARY)
        row = NULL;
    const bool is_known = callee || row || (in_pipeline(c) && pipeline_has_word(name));
    if (v && (!is_known || (v->type && type_is_vector(v->type) && has_only_literals(source))))
        return check_numbered_swizzle(c, source);
    expression *launch = NULL;
    if (in_pipeline(c) && pipeline_check_call(c, source, &launch))
        return launch;
    if (callee && callee->is_pipeline)
        return CHECK_FAIL(c, source->where,
                          "'%s' is a pipeline, so only the host or another pipeline can call it",
                          token_text(name));
    if (callee)
        return call_kernel(c, source, callee);
    if (row && !name->symbol->skipped)
        return call_builtin(c, source, row);
    scope_report_unknown(c, name, USE_CALL);
    return abandon(c, source);
}
