/* Expressions: names, what may be read or written, and the way to the other kinds. */
#include "ir/arith.h"
#include "types/checker.h"

expression *expression_new(checker *c, expression_kind kind, const type *t, token_range where,
                           expression *const *operands, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (!operands[i])
            return NULL;
    expression *e = arena_alloc(c->memory, 1, sizeof(expression) + count * sizeof(expression *));
    const bool pure = kind != EXPRESSION_GATHER && kind != EXPRESSION_ASSIGN &&
                      kind != EXPRESSION_CALL && kind != EXPRESSION_PRINT;
    e->kind = kind;
    e->type = t;
    e->where = where;
    e->operands = (expression **)(e + 1);
    e->operand_count = count;
    e->constant = pure && kind != EXPRESSION_OLD_VALUE;
    e->cheap = pure && kind != EXPRESSION_SUBSCRIPT;
    for (uint32_t i = 0; i < count; i++) {
        e->operands[i] = operands[i];
        e->constant = e->constant && operands[i]->constant;
        e->cheap = e->cheap && operands[i]->cheap;
    }
    return e;
}

static expression *use_variable(checker *c, variable *v, token_range where) {
    v->is_used = true;
    if (!v->type) {
        c->has_gaps = true;
        return NULL;
    }
    if (v->is_stream)
        return CHECK_FAIL(
            c, where,
            "'%s' is a whole stream, whose elements only a kernel can use; pass it to "
            "one, or to 'swap' or 'assign'",
            token_text(v->name));
    const bool gathers = variable_is_array(v);
    expression *e = expression_new(c, gathers ? EXPRESSION_GATHER : EXPRESSION_VARIABLE,
                                   gathers ? &type_gather : v->type, where, NULL, 0);
    e->variable = v;
    e->constant = v->constant != NULL;
    e->rounded = v->is_rounded;
    if (variable_is_reduced(v))
        ARENA_PUSH(c->memory, c->reduce_uses, c->reduce_use_count, e);
    return e;
}

static expression *check_name(checker *c, const ast_expression *source) {
    const token *name = source->where.caret;
    const entity *e = scope_find(name);
    if (e && e->variable && e->variable->awaits_length)
        return CHECK_FAIL(c, source->where,
                          "'%s' takes its length from this initialiser, so it cannot be used here",
                          token_text(name));
    if (e && e->variable)
        return use_variable(c, e->variable, source->where);
    if (e && e->function) {
        diagnose_error(c->diagnostics, source->where,
                       "'%s' is a kernel, and needs '(...)' after it", token_text(name));
        scope_note_declaration(c, e->name);
    } else if (e) {
        diagnose_error(c->diagnostics, source->where, "'%s' is a type, not a value",
                       token_text(name));
    } else {
        scope_report_unknown(c, name, USE_VALUE);
    }
    return NULL;
}

static expression *dispatch(checker *c, const ast_expression *source) {
    static expression *(*const checks[])(checker *, const ast_expression *) = {
        [AST_NAME] = check_name,
        [AST_LITERAL] = check_literal,
        [AST_PREFIX] = check_prefix,
        [AST_POSTFIX] = check_postfix,
        [AST_BINARY] = check_binary,
        [AST_ASSIGNMENT] = check_assignment,
        [AST_CONDITIONAL] = check_conditional,
        [AST_CALL] = check_call,
        [AST_SUBSCRIPT] = check_subscript,
        [AST_MEMBER] = check_member,
        [AST_CAST] = check_cast,
        [AST_CONSTRUCTOR] = check_constructor,
    };
    if (source->kind == AST_STRING)
        return CHECK_FAIL(c, source->where, "a string can only be given to 'printf'");
    if (source->kind == AST_BRACES)
        return CHECK_FAIL(c, source->where,
                          "braces need a known type here; write a constructor, as 'float2(x, y)'");
    return checks[source->kind](c, source);
}

/* Whatever swallowed the error, the function is now incomplete. */
expression *check_expression(checker *c, const ast_expression *source) {
    expression *e = dispatch(c, source);
    c->has_gaps = c->has_gaps || !e;
    return e;
}

static void report_missing_subscripts(checker *c, const expression *e) {
    const variable *v = e->variable;
    const char *name = token_text(v->name);
    static const char *const examples[IR_AXES] = {"[i]", "[y][x]", "[z][y][x]", "[w][z][y][x]"};
    diagnose_error(c->diagnostics, e->where,
                   "the %s array '%s' needs %u subscript%s, as in '%s%s'%s",
                   v->role == IR_ROLE_GATHER ? "gather" : "scatter", name, v->rank,
                   v->rank == 1 ? "" : "s", name, examples[v->rank - 1],
                   e->operand_count > 0
                       ? ""
                       : arena_format(c->memory, "; or declare it as a stream, '%s<>'", name));
    scope_note_declaration(c, v->name);
}

expression *require_value(checker *c, expression *e) {
    if (!e || e->type->form == TYPE_NUMERIC || e->type->form == TYPE_STRUCT)
        return e;
    if (e->type->form == TYPE_GATHER)
        report_missing_subscripts(c, e);
    else if (e->type->form == TYPE_ARRAY)
        diagnose_error(c->diagnostics, e->where,
                       "this is an array, of type '%s'; use its elements one at a time",
                       e->type->name);
    else if (e->kind == EXPRESSION_PUT)
        diagnose_error(
            c->diagnostics, e->where,
            "an update of a scatter array has no value, since other instances make theirs at the "
            "same time; to hand out places, use a 'scan' or a 'vout' stream");
    else
        diagnose_error(c->diagnostics, e->where, "this is 'void', and has no value to use");
    return NULL;
}

expression *check_value(checker *c, const ast_expression *source) {
    return require_value(c, check_expression(c, source));
}

/* As in `i < extent(a)`, where 'all' or 'any' would compile and be wrong. */
static bool compares_position(const expression *e) {
    for (uint32_t i = 0; i < e->operand_count; i++)
        if (e->operands[i]->narrows && e->operands[i]->type->lanes == MOST_LANES)
            return true;
    return false;
}

expression *check_condition(checker *c, const ast_expression *source, const char *user) {
    expression *e = check_value(c, source);
    if (e && type_is_vector(e->type) && compares_position(e))
        return CHECK_FAIL(
            c, e->where,
            "the condition of '%s' is a vector, since a position or an extent has "
            "four components; pick one, as in '.x', or write 'all(...)' or 'any(...)' around it",
            user);
    if (e && type_is_vector(e->type))
        return CHECK_FAIL(c, e->where,
                          "the condition of '%s' is a vector, of type '%s'; write 'all(...)' or "
                          "'any(...)' around it",
                          user, e->type->name);
    if (e && e->kind == EXPRESSION_ASSIGN && !e->updates && !source->parenthesised)
        diagnose_warning(c->diagnostics, e->where,
                         "this condition assigns; write '==' to compare, or add parentheses");
    return convert_to(c, e, type_numeric(SCALAR_BOOL, 1), "in a condition");
}

/* ---- Targets of assignment ---- */

static bool repeats_component(const expression *target) {
    for (const expression *e = target; expression_selects_part(e); e = e->operands[0])
        for (uint32_t i = 1; e->kind == EXPRESSION_SWIZZLE && i < e->type->lanes; i++)
            if (memchr(e->components, e->components[i], i))
                return true;
    return false;
}

static const char *why_read_only(const checker *c, const variable *v) {
    if (v->role == IR_ROLE_GATHER)
        return "a gather array is read-only; declare it 'out' or 'inout' to scatter to it";
    if (v->is_const)
        return "it is 'const'";
    if (v->role == IR_ROLE_IN && c->language != DIALECT_BROOK)
        return "it is an input stream; declare it 'out' or 'inout', or copy it to a local";
    return NULL;
}

bool check_writable(checker *c, const expression *target) {
    const expression *root = expression_root(target);
    if (root->kind != EXPRESSION_VARIABLE && root->kind != EXPRESSION_GATHER)
        return CHECK_REFUSE(c, target->where,
                            "this cannot be written: it is not a variable or part of one");
    const char *reason = why_read_only(c, root->variable);
    if (reason) {
        diagnose_error(c->diagnostics, root->where, "cannot write to '%s': %s",
                       token_text(root->variable->name), reason);
        scope_note_declaration(c, root->variable->name);
        return false;
    }
    if (repeats_component(target))
        return CHECK_REFUSE(c, target->where, "a write mask cannot name a component twice");
    root->variable->is_written = true;
    return true;
}

bool check_constant_integer(checker *c, const expression *e, const char *what, int64_t *value) {
    if (!e)
        return false;
    if (!type_is_scalar(e->type) || type_is_real(e->type))
        return CHECK_REFUSE(c, e->where, "%s must be an integer, not '%s'", what, e->type->name);
    if (!e->constant)
        return CHECK_REFUSE(c, e->where, "%s must be a constant, known when compiling", what);
    const uint64_t *bits =
        e->kind == EXPRESSION_LITERAL ? &e->bits : c->constants.value_of(c->constants.state, e);
    if (bits)
        *value = ir_int_of_bits(scalar_value_kind(e->type->scalar), bits[0]);
    return bits != NULL;
}
