/* Conversions, and the rule for unsuffixed reals.
 *
 * Such a literal starts as a float, and marks the arithmetic around it as flexible. When a flexible
 * expression meets a double, as an operand or a destination, it is redone in double. */
#include "types/checker.h"

static expression *conversion(checker *c, expression *e, const type *t);

static void make_double(checker *c, expression *e) {
    e->flexible = e->rounded = false;
    if (e->kind == EXPRESSION_LITERAL) {
        literal_make_double(e);
        return;
    }
    e->type = type_with_scalar(e->type, SCALAR_DOUBLE);
    for (uint32_t i = 0; i < e->operand_count; i++) {
        expression *operand = e->operands[i];
        const type *was = operand->type;
        if (was->scalar != SCALAR_FLOAT)
            continue;
        /* An integer must not pass through float on its way to double. */
        if (operand->kind == EXPRESSION_CONVERT && operand->implicit)
            operand = operand->operands[0];
        e->operands[i] = conversion(c, operand, type_with_scalar(was, SCALAR_DOUBLE));
    }
}

static expression *conversion_node(checker *c, expression *e, const type *t, token_range where) {
    expression *result = expression_new(c, EXPRESSION_CONVERT, t, where, OPERANDS(e));
    const bool wide_integer = e->type->scalar >= SCALAR_INT && !type_is_real(e->type);
    result->rounded = t->scalar == SCALAR_FLOAT && (e->rounded || (wide_integer && !e->constant));
    return result;
}

static expression *conversion(checker *c, expression *e, const type *t) {
    if (e->flexible && t->scalar == SCALAR_DOUBLE)
        make_double(c, e);
    if (e->type == t)
        return e;
    expression *result = conversion_node(c, e, t, e->where);
    result->implicit = true;
    result->flexible = e->flexible && t->scalar == SCALAR_FLOAT;
    return result;
}

bool convert_may_narrow(const checker *c, const expression *e) {
    return e->narrows || c->language == DIALECT_BROOK;
}

static bool is_convertible(checker *c, const expression *e, const type *t, const char *purpose) {
    const type *from = e->type;
    const bool numeric = type_is_numeric(from) && type_is_numeric(t);
    const bool too_wide = numeric && from->lanes > t->lanes;
    if (numeric &&
        (from->lanes == 1 || from->lanes == t->lanes || (too_wide && convert_may_narrow(c, e))))
        return true;
    const char *advice = "";
    if (too_wide)
        advice = arena_format(c->memory, "; pick the component%s, as in '.%.*s'",
                              t->lanes > 1 ? "s" : "", (int)t->lanes, "xyzw");
    else if (numeric)
        advice =
            arena_format(c->memory, "; give the other components, as in '%s(v, ...)'", t->name);
    diagnose_error(c->diagnostics, e->where, "cannot convert '%s' to '%s'%s%s%s", from->name,
                   t->name, *purpose ? " " : "", purpose, advice);
    return false;
}

expression *convert_to(checker *c, expression *e, const type *t, const char *purpose) {
    if (!e || !t)
        return NULL;
    if (e->type == t)
        return e;
    return is_convertible(c, e, t, purpose) ? conversion(c, e, t) : NULL;
}

/* There is a node even where the type stays, so that the result is neither flexible nor a target.
 */
expression *convert_explicitly(checker *c, expression *e, const type *t, token_range where) {
    if (!e || !t)
        return NULL;
    if (e->type == t && !type_is_numeric(t))
        return expression_new(c, EXPRESSION_BUILD, t, where, OPERANDS(e));
    if (!is_convertible(c, e, t, ""))
        return NULL;
    if (e->flexible && t->scalar == SCALAR_DOUBLE)
        make_double(c, e);
    return conversion_node(c, e, t, where);
}

const type *convert_common_type(checker *c, expression *const *operands, uint32_t count,
                                token_range where) {
    scalar_kind scalar = SCALAR_INT;
    const expression *narrowest = operands[0];
    for (uint32_t i = 0; i < count; i++) {
        const type *t = operands[i]->type;
        scalar = t->scalar > scalar ? t->scalar : scalar;
        if (t->lanes > 1 && (narrowest->type->lanes == 1 || t->lanes < narrowest->type->lanes))
            narrowest = operands[i];
    }
    for (uint32_t i = 0; i < count; i++)
        if (operands[i]->type->lanes > narrowest->type->lanes &&
            !convert_may_narrow(c, operands[i]))
            return CHECK_FAIL(c, where,
                              "'%s' and '%s' have different numbers of components; pick some of "
                              "the wider, as in '.%.*s'",
                              operands[i]->type->name, narrowest->type->name,
                              (int)narrowest->type->lanes, "xyzw");
    return type_numeric(scalar, narrowest->type->lanes);
}
