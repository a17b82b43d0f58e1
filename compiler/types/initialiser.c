/* Values made of parts: braces, constructors and casts. As in C, inner braces may be left out. */
#include "types/checker.h"

/* The items between a pair of braces, as they are used up. */
typedef struct cursor {
    ast_expressions items;
    token_range where;
    uint32_t next;
    expression *peeked; /* items[next], if it has been checked */
    bool failed;
} cursor;

typedef struct parts {
    expression **items;
    uint32_t count;
} parts;

static bool has_more(const cursor *at) {
    return !at->failed && at->next < at->items.count;
}

/* The next item, or null if it is in braces or has an error. */
static expression *peek(checker *c, cursor *at) {
    const ast_expression *item = at->items.items[at->next];
    if (!at->peeked && item->kind != AST_BRACES) {
        at->peeked = check_value(c, item);
        at->failed = !at->peeked;
    }
    return at->peeked;
}

static expression *take(checker *c, cursor *at, const type *t) {
    const ast_expression *item = at->items.items[at->next++];
    expression *e = at->peeked ? convert_to(c, at->peeked, t, "in an initialiser")
                               : check_initialiser(c, item, t, "in an initialiser");
    at->peeked = NULL;
    at->failed = !e;
    return e;
}

static expression *build(checker *c, const cursor *at, const type *t, parts made) {
    return at->failed ? NULL
                      : expression_new(c, EXPRESSION_BUILD, t, at->where, made.items, made.count);
}

static expression *fill_vector(checker *c, cursor *at, const type *t) {
    parts made = {0};
    for (uint32_t filled = 0; filled < t->lanes && has_more(at);) {
        const expression *e = peek(c, at);
        if (at->failed)
            break;
        uint32_t lanes = e && type_is_numeric(e->type) ? e->type->lanes : 1;
        lanes = lanes > t->lanes - filled ? t->lanes - filled : lanes;
        ARENA_PUSH(c->memory, made.items, made.count, take(c, at, type_numeric(t->scalar, lanes)));
        filled += lanes;
    }
    return build(c, at, t, made);
}

static expression *fill(checker *c, cursor *at, const type *t);

/* One member or element: the next item if that is all of it, or else as many as it takes. */
static expression *fill_part(checker *c, cursor *at, const type *t) {
    const expression *e = peek(c, at);
    if (at->failed)
        return NULL;
    const bool is_whole = !e || e->type == t || type_is_scalar(t) ||
                          (type_is_vector(t) && e->type->lanes >= t->lanes);
    return is_whole ? take(c, at, t) : fill(c, at, t);
}

static expression *fill(checker *c, cursor *at, const type *t) {
    if (type_is_numeric(t))
        return fill_vector(c, at, t);
    parts made = {0};
    const uint32_t count = t->form == TYPE_ARRAY ? t->length : t->member_count;
    for (uint32_t i = 0; i < count && has_more(at); i++) {
        expression *part =
            fill_part(c, at, t->form == TYPE_ARRAY ? t->element : t->members[i].type);
        ARENA_PUSH(c->memory, made.items, made.count, part);
    }
    return build(c, at, t, made);
}

static expression *fill_from(checker *c, ast_expressions items, token_range where, const type *t) {
    cursor at = {.items = items, .where = where};
    expression *e = fill(c, &at, t);
    if (has_more(&at))
        return CHECK_FAIL(c, items.items[at.next]->where, "too many values for '%s'", t->name);
    return e;
}

expression *check_initialiser(checker *c, const ast_expression *source, const type *t,
                              const char *purpose) {
    if (source->kind == AST_BRACES)
        return fill_from(c, source->operands, source->where, t);
    if (t->form == TYPE_ARRAY)
        return CHECK_FAIL(c, source->where, "an array is initialised with braces, as in '{1, 2}'");
    return convert_to(c, check_value(c, source), t, purpose);
}

expression *check_open_array(checker *c, const ast_expression *braces, const type *element) {
    cursor at = {.items = braces->operands, .where = braces->where};
    parts made = {0};
    while (has_more(&at)) {
        if (made.count == LIMIT_TABLE_SCALARS / element->scalar_count)
            return CHECK_FAIL(c, token_alone(braces->where.caret),
                              "this table is past the limit of %d scalars; pass larger data as a "
                              "gather array",
                              LIMIT_TABLE_SCALARS);
        expression *part = fill_part(c, &at, element);
        ARENA_PUSH(c->memory, made.items, made.count, part);
    }
    if (made.count == 0)
        return CHECK_FAIL(c, braces->where, "an array needs at least one element");
    return build(c, &at, type_array(c->memory, element, made.count), made);
}

/* ---- Constructors and casts ---- */

static expression *construct_vector(checker *c, ast_expressions arguments, token_range where,
                                    const type *t) {
    parts made = {0};
    uint32_t components = 0;
    for (uint32_t i = 0; i < arguments.count; i++) {
        expression *e = check_value(c, arguments.items[i]);
        const uint32_t lanes = e && type_is_numeric(e->type) ? e->type->lanes : 1;
        components += lanes;
        ARENA_PUSH(c->memory, made.items, made.count,
                   convert_to(c, e, type_numeric(t->scalar, lanes), "in a constructor"));
    }
    expression *e = expression_new(c, EXPRESSION_BUILD, t, where, made.items, made.count);
    if (e && components != t->lanes)
        return CHECK_FAIL(c, where, "'%s' needs %u component%s, but gets %u", t->name, t->lanes,
                          t->lanes == 1 ? "" : "s", components);
    return e;
}

static const type *check_named_type(checker *c, const ast_expression *source) {
    const type *t = check_specifiers(c, source->type, QUALIFIER_BIT(CONST), NULL).type;
    if (t && t->form == TYPE_ARRAY)
        return CHECK_FAIL(c, source->where, "nothing converts to the array type '%s'", t->name);
    return t;
}

expression *check_constructor(checker *c, const ast_expression *source) {
    const type *t = check_named_type(c, source);
    const ast_expressions arguments = source->operands;
    if (!t)
        return NULL;
    if (t == &type_void)
        return CHECK_FAIL(c, source->where, "there is no value of type 'void'");
    if (t->form == TYPE_STRUCT)
        return fill_from(c, arguments, source->where, t);
    if (arguments.count == 1)
        return convert_explicitly(c, check_value(c, arguments.items[0]), t, source->where);
    return construct_vector(c, arguments, source->where, t);
}

static bool is_comma(const ast_expression *e) {
    return e->kind == AST_BINARY && token_is(e->where.caret, ",");
}

static void gather_commas(checker *c, const ast_expression *e, ast_expressions *list) {
    ast_expression *left = e->operands.items[0];
    if (is_comma(left) && !left->parenthesised)
        gather_commas(c, left, list);
    else
        ARENA_PUSH(c->memory, list->items, list->count, left);
    ARENA_PUSH(c->memory, list->items, list->count, e->operands.items[1]);
}

/* `(void)a` marks a parameter as used, whatever it is. */
static expression *discard(checker *c, expression *e, token_range where) {
    if (!e)
        return NULL;
    const bool is_array = e->type->form == TYPE_GATHER || e->type->form == TYPE_ARRAY;
    expression *nothing = expression_new(c, EXPRESSION_BUILD, &type_void, where, NULL, 0);
    return is_array
               ? nothing
               : expression_new(c, EXPRESSION_SEQUENCE, &type_void, where, OPERANDS(e, nothing));
}

expression *check_cast(checker *c, const ast_expression *source) {
    const type *t = check_named_type(c, source);
    const ast_expression *operand = source->operands.items[0];
    if (!t)
        return NULL;
    if (t == &type_void)
        return discard(c, check_expression(c, operand), source->where);
    if (operand->kind == AST_BRACES)
        return check_initialiser(c, operand, t, "");
    /* OpenCL's `(float2)(x, y)`. Read as C, it would silently be `float2(y, y)`. */
    if (type_is_vector(t) && is_comma(operand)) {
        ast_expressions arguments = {0};
        gather_commas(c, operand, &arguments);
        return construct_vector(c, arguments, source->where, t);
    }
    return convert_explicitly(c, check_value(c, operand), t, source->where);
}
