/* Declarations of types, constants and local variables, and the file that holds them. */
#include "types/checker.h"

checker *check_start(symbol_table *symbols, dialect language, diagnostics *d, evaluator constants) {
    checker *c = ARENA_NEW(symbols->memory, checker);
    *c = (checker){.memory = symbols->memory,
                   .symbols = symbols,
                   .diagnostics = d,
                   .constants = constants,
                   .language = language};
    for (scalar_kind scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        for (uint32_t lanes = MOST_LANES; lanes > 0; lanes--) {
            const type *t = type_numeric(scalar, lanes);
            symbol *name = symbol_of(symbols, t->name);
            name->names_type = true;
            scope_add(c, name)->type = t;
        }
    }
    return c;
}

variable *check_new_variable(checker *c, const token *name, const type *t) {
    variable *v = ARENA_NEW(c->memory, variable);
    *v = (variable){.name = name, .type = t};
    if (c->function)
        v->number = c->function->variable_count++;
    return v;
}

static void declare_type(checker *c, const type *base, const ast_declarator *source) {
    const type *t = check_declarator(c, base, source, 0);
    if (c->function)
        diagnose_error(c->diagnostics, token_alone(source->name),
                       "put the typedef outside the kernel");
    else if (source->initialiser)
        diagnose_error(c->diagnostics, source->initialiser->where,
                       "a typedef cannot have an initialiser");
    const entity *earlier = source->name->symbol->global;
    if (c->function)
        source->name->symbol->skipped = true;
    else if (!t || !earlier || !earlier->type || !type_same(earlier->type, t))
        scope_declare(c, source->name)->type = t;
}

/* Declares the variable, and gives its first value, or null if it has none. */
static expression *declare_variable(checker *c, variable *v, const type *base,
                                    const ast_declarator *source) {
    const ast_expression *given = source->initialiser;
    const bool open =
        given && given->kind == AST_BRACES && source->lengths.count && !source->lengths.items[0];
    const type *t = check_declarator(c, base, source, open ? 1 : 0);
    v->type = open ? NULL : t;
    scope_declare(c, source->name)->variable = v;
    if (!t || !given)
        return NULL;
    if (!open)
        return check_initialiser(c, given, t, "in an initialiser");
    v->awaits_length = true;
    expression *value = check_open_array(c, given, t->element);
    v->awaits_length = false;
    v->type = value ? value->type : NULL;
    return value;
}

static void make_constant(checker *c, variable *v, const expression *value) {
    v->constant = value;
    if (c->language != DIALECT_LIBRARY)
        c->constants.settle(c->constants.state, v);
}

static void declare_global(checker *c, const specified *kind, const ast_declarator *source) {
    variable *v = check_new_variable(c, source->name, NULL);
    const expression *value = declare_variable(c, v, kind->type, source);
    const token_range where = token_alone(source->name);
    v->is_const = true;
    if (v->type && !kind->qualifiers[QUALIFIER_CONST])
        diagnose_error(c->diagnostics, where,
                       "the global '%s' must be 'const'; pass what changes as a parameter, and "
                       "move host code into a .c file",
                       token_text(v->name));
    else if (v->type && !source->initialiser)
        diagnose_error(c->diagnostics, where, "the constant '%s' needs a value",
                       token_text(v->name));
    else if (value && !value->constant)
        diagnose_error(c->diagnostics, value->where,
                       "the value of a global must be a constant expression");
    else if (value)
        make_constant(c, v, value);
    if (!v->constant)
        v->type = NULL;
}

/* A `const` integer may serve as a length, and a `const` array need not be built by each instance.
 * Any other local stays a variable, which keeps its name in the generated code. */
static bool becomes_constant(const variable *v, const expression *value) {
    return v->is_const && value && value->constant && !type_is_real(v->type);
}

static statement *declare_local(checker *c, const specified *kind, const ast_declarator *source) {
    variable *v = check_new_variable(c, source->name, NULL);
    v->is_const = kind->qualifiers[QUALIFIER_CONST] != NULL;
    const expression *value = declare_variable(c, v, kind->type, source);
    if (kind->qualifiers[QUALIFIER_STATIC] && !v->is_const)
        diagnose_error(c->diagnostics, token_alone(kind->qualifiers[QUALIFIER_STATIC]),
                       "a local cannot be 'static', since instances share no variables; keep "
                       "state in an 'inout' stream");
    if (becomes_constant(v, value)) {
        make_constant(c, v, value);
        return NULL;
    }
    if (v->type && v->type->scalar_count > LIMIT_LOCAL_SCALARS)
        diagnose_error(c->diagnostics, token_alone(v->name),
                       "'%s' has %u scalars, which is past the limit of %d for a local array",
                       token_text(v->name), v->type->scalar_count, LIMIT_LOCAL_SCALARS);
    statement *declare = statement_new(c, STATEMENT_DECLARE, v->name);
    declare->variable = v;
    if (value) {
        v->is_rounded = value->rounded;
        declare->next = statement_new(c, STATEMENT_INITIALISE, v->name);
        declare->next->variable = v;
        declare->next->value = value;
    }
    return declare;
}

static const char *typedef_name(const ast_declaration *source) {
    const ast_words words = source->specifiers->words;
    for (uint32_t i = 0; i < words.count && source->declarators.count > 0; i++)
        if (token_is(words.items[i], "typedef") && !source->declarators.items[0]->lengths.count)
            return token_text(source->declarators.items[0]->name);
    return NULL;
}

statement *check_declaration(checker *c, const ast_declaration *source) {
    const specified kind =
        check_specifiers(c, source->specifiers,
                         QUALIFIER_BIT(CONST) | QUALIFIER_BIT(STATIC) | QUALIFIER_BIT(TYPEDEF),
                         typedef_name(source));
    if (source->declarators.count == 0 && kind.type && !source->specifiers->tag)
        diagnose_error(c->diagnostics, token_alone(source->specifiers->words.items[0]),
                       "this declaration needs a name");
    statement *first = NULL;
    statement **end = &first;
    for (uint32_t i = 0; i < source->declarators.count; i++) {
        if (kind.qualifiers[QUALIFIER_TYPEDEF])
            declare_type(c, kind.type, source->declarators.items[i]);
        else if (!c->function)
            declare_global(c, &kind, source->declarators.items[i]);
        else if (in_pipeline(c) && source->declarators.items[i]->stream)
            *end = pipeline_declare_stream(c, &kind, source->declarators.items[i]);
        else
            *end = declare_local(c, &kind, source->declarators.items[i]);
        while (*end)
            end = &(*end)->next;
    }
    return first;
}

/* Bodies come last, so that a kernel may call one that is defined after it. */
void check_file(checker *c, ast_declarations file) {
    for (uint32_t i = 0; i < file.count; i++) {
        if (file.items[i]->is_function)
            check_signature(c, file.items[i]);
        else
            check_declaration(c, file.items[i]);
    }
    if (c->language == DIALECT_LIBRARY)
        return;
    for (uint32_t i = 0; i < c->function_count; i++)
        check_body(c, c->functions[i]);
    check_call_graph(c);
    literal_warn_of_overflow(c);
}

function *check_find_function(checker *c, const char *name) {
    const entity *e = symbol_of(c->symbols, name)->global;
    return e ? e->function : NULL;
}

function *const *check_functions(const checker *c, uint32_t *count) {
    *count = c->function_count;
    return c->functions;
}
