/* Parts of things: members, swizzles, and the subscripts of arrays and gather arrays. */
#include "base/spelling.h"
#include "ir/arith.h"
#include "types/checker.h"

enum { EXACT_FLOAT_INTEGERS = 1 << 24 };

/* ---- Members and swizzles ---- */

static expression *swizzle(checker *c, token_range where, expression *vector,
                           const int64_t *components, uint32_t count) {
    if (count > MOST_LANES)
        return CHECK_FAIL(c, where, "a swizzle picks at most %d components", MOST_LANES);
    expression *e = expression_new(c, EXPRESSION_SWIZZLE, type_numeric(vector->type->scalar, count),
                                   where, OPERANDS(vector));
    e->rounded = vector->rounded;
    e->flexible = vector->flexible;
    for (uint32_t i = 0; i < count; i++) {
        if (components[i] < 0 || components[i] >= vector->type->lanes)
            return CHECK_FAIL(c, where, "'%s' has no component %s", vector->type->name,
                              where.caret[-1].symbol->text[0] == '.'
                                  ? arena_format(c->memory, "'%c'", token_text(where.caret)[i])
                                  : arena_format(c->memory, "%lld", (long long)components[i]));
        e->components[i] = (uint8_t)components[i];
    }
    return e;
}

static expression *named_swizzle(checker *c, token_range where, expression *vector) {
    const symbol *name = where.caret->symbol;
    const char *letters = strspn(name->text, "rgba") == name->length ? "rgba" : "xyzw";
    if (strspn(name->text, letters) != name->length)
        return CHECK_FAIL(c, where, "'%s' has no member '%s'; its components are named '%.*s'",
                          vector->type->name, name->text, (int)vector->type->lanes, "xyzw");
    int64_t components[MOST_LANES] = {0};
    for (uint32_t i = 0; i < name->length && i < MOST_LANES; i++)
        components[i] = strchr(letters, name->text[i]) - letters;
    return swizzle(c, where, vector, components, name->length);
}

expression *check_numbered_swizzle(checker *c, const ast_expression *call) {
    expression *vector = check_value(c, call->operands.items[0]);
    const uint32_t count = call->operands.count - 1;
    if (!vector)
        return NULL;
    if (!type_is_vector(vector->type) || count == 0)
        return CHECK_FAIL(c, vector->where, "this is a '%s', and cannot be called",
                          vector->type->name);
    int64_t components[MOST_LANES] = {0};
    for (uint32_t i = 0; i < count && i < MOST_LANES; i++)
        if (!check_constant_integer(c, check_value(c, call->operands.items[i + 1]),
                                    "a component of a swizzle", &components[i]))
            return NULL;
    const token_range where = {call->operands.items[1]->where.first, call->where.first,
                               call->where.last};
    return swizzle(c, where, vector, components, count);
}

static expression *refuse_member(checker *c, token_range where, const type *owner) {
    if (where.caret->symbol->skipped)
        return NULL;
    spelling search = spelling_start(token_text(where.caret));
    for (uint32_t i = 0; i < owner->member_count; i++)
        spelling_consider(&search, token_text(owner->members[i].name));
    diagnose_error(c->diagnostics, where, "'%s' has no member '%s'%s", owner->name, search.written,
                   search.best ? arena_format(c->memory, "; did you mean '%s'?", search.best) : "");
    diagnose_note(c->diagnostics, token_alone(owner->definition), "'%s' is defined here",
                  owner->name);
    return NULL;
}

expression *check_member(checker *c, const ast_expression *source) {
    expression *whole = check_value(c, source->operands.items[0]);
    if (!whole)
        return NULL;
    if (type_is_numeric(whole->type))
        return named_swizzle(c, source->where, whole);
    const type_member *member = type_find_member(whole->type, source->where.caret->symbol);
    if (!member)
        return refuse_member(c, source->where, whole->type);
    expression *e =
        expression_new(c, EXPRESSION_MEMBER, member->type, source->where, OPERANDS(whole));
    e->member = member;
    return e;
}

/* ---- Subscripts ---- */

static void warn_of_rounding(checker *c, const expression *index) {
    const bool huge = index->kind == EXPRESSION_LITERAL && index->type->scalar == SCALAR_FLOAT &&
                      ir_real_of_bits(IR_F32, index->bits) > EXACT_FLOAT_INTEGERS;
    if (index->rounded || huge)
        diagnose_warning(c->diagnostics, index->where,
                         "this float index loses precision above 2^24; compute it in integers, "
                         "from 'instance()'");
}

static expression *as_index(checker *c, expression *index) {
    if (!type_is_numeric(index->type))
        return CHECK_FAIL(c, index->where, "a subscript must be a number, not '%s'",
                          index->type->name);
    return convert_to(c, index, type_with_scalar(index->type, scalar_promoted(index->type->scalar)),
                      "");
}

static expression *narrowed(checker *c, expression *index, uint32_t lanes) {
    return convert_to(c, index, type_numeric(index->type->scalar, lanes), "in a subscript");
}

static expression *gather_subscript(checker *c, token_range where, const expression *partial,
                                    expression *index) {
    variable *v = partial->variable;
    const uint32_t given = partial->operand_count;
    const bool whole = given == 0 && type_is_vector(index->type);
    if (whole && index->type->lanes < v->rank) {
        diagnose_error(c->diagnostics, index->where,
                       "'%s' has rank %u, but this subscript is a '%s'", token_text(v->name),
                       v->rank, index->type->name);
        scope_note_declaration(c, v->name);
        return NULL;
    }
    warn_of_rounding(c, index);
    expression *indices[IR_AXES];
    for (uint32_t i = 0; i < given; i++)
        indices[i] = partial->operands[i];
    indices[given] = narrowed(c, index, whole ? v->rank : 1);
    where.caret = partial->where.caret;
    expression *e =
        expression_new(c, EXPRESSION_GATHER, whole || given + 1 == v->rank ? v->type : &type_gather,
                       where, indices, given + 1);
    if (e)
        e->variable = v;
    return e;
}

static expression *refuse_subscript(checker *c, token_range where, const expression *whole) {
    const bool named = whole->kind == EXPRESSION_VARIABLE || whole->kind == EXPRESSION_GATHER;
    const variable *v = named ? whole->variable : NULL;
    const char *name = v ? token_text(v->name) : "";
    if (v && variable_is_array(v))
        diagnose_error(c->diagnostics, where, "too many subscripts: '%s' has rank %u", name,
                       v->rank);
    else if (v && v->role == IR_ROLE_IN)
        diagnose_error(c->diagnostics, where,
                       "the stream '%s' gives each instance one element, and takes no subscript; "
                       "to read others, declare it as a gather array, '%s[]'",
                       name, name);
    else if (v && variable_is_output(v))
        diagnose_error(c->diagnostics, where,
                       "each instance writes its own element of '%s', which takes no subscript; to "
                       "write others, declare it as a scatter array, '%s[]'",
                       name, name);
    else
        diagnose_error(c->diagnostics, where, "a '%s' is not an array, and takes no subscript",
                       whole->type->name);
    if (v)
        scope_note_declaration(c, v->name);
    return NULL;
}

/* A subscript that is certain to be inside cannot fail. One that is not may never be reached. */
static expression *local_subscript(checker *c, token_range where, expression *whole,
                                   expression *index) {
    const type *t = whole->type;
    const bool is_array = t->form == TYPE_ARRAY;
    const uint32_t length = is_array ? t->length : t->lanes;
    expression *e =
        expression_new(c, EXPRESSION_SUBSCRIPT, is_array ? t->element : type_numeric(t->scalar, 1),
                       where, OPERANDS(whole, narrowed(c, index, 1)));
    if (!e || index->kind != EXPRESSION_LITERAL || type_is_real(index->type))
        return e;
    if (index->bits < length)
        e->cheap = whole->cheap;
    else
        diagnose_warning(c->diagnostics, index->where,
                         "subscript %llu is outside '%s', and will fail the call",
                         (unsigned long long)index->bits, t->name);
    return e;
}

expression *check_subscript(checker *c, const ast_expression *source) {
    expression *whole = check_expression(c, source->operands.items[0]);
    expression *index = check_value(c, source->operands.items[1]);
    if (index && index->kind == EXPRESSION_SEQUENCE && index->operands[0]->cheap)
        return CHECK_FAIL(c, index->where,
                          "a comma does not separate subscripts; write 'a[y][x]' or "
                          "'a[int2(x, y)]'");
    index = index ? as_index(c, index) : NULL;
    if (!whole || !index)
        return NULL;
    if (whole->type->form == TYPE_GATHER)
        return gather_subscript(c, source->where, whole, index);
    if (whole->type->form == TYPE_ARRAY || type_is_vector(whole->type))
        return local_subscript(c, source->where, whole, index);
    return refuse_subscript(c, source->where, whole);
}
