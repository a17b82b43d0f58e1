/* From the words and brackets of a declaration to a type. */
#include "types/checker.h"

static const char *const qualifier_names[QUALIFIER_COUNT] = {
    "const",    "static", "typedef", "kernel", "inline", "reduce", "scan",
    "pipeline", "in",     "iter",    "out",    "inout",  "vout",   "shared"};

/* The words that name a type. C lets them come in any order. */
typedef struct type_words {
    const token *sign;
    const token *size; /* `short` or `long` */
    const token *name;
    bool clash;
} type_words;

void check_report_pointer(checker *c, const token *sign) {
    diagnose_error(c->diagnostics, token_alone(sign),
                   "kernels have no %s; read an array as a gather 'T a[]', and give results back "
                   "through an 'out' or 'inout' parameter",
                   token_is(sign, "&") && token_is_any(sign + 2, ", ) =") &&
                           sign[-1].class == TOKEN_WORD
                       ? "references"
                       : "pointers");
}

static bool take_qualifier(checker *c, specified *result, const token *word, uint32_t allowed) {
    uint32_t q = 0;
    while (q < QUALIFIER_COUNT && !token_is(word, qualifier_names[q]))
        q++;
    if (q == QUALIFIER_COUNT)
        return false;
    if (allowed & 1U << q)
        result->qualifiers[q] = word;
    else if (q == QUALIFIER_SHARED)
        diagnose_error(c->diagnostics, token_alone(word),
                       "'shared' is left out on purpose, since the compiler does the staging; read "
                       "what you need from a gather array");
    else
        diagnose_error(c->diagnostics, token_alone(word), "'%s' is not allowed here",
                       token_text(word));
    return true;
}

static void take_type_word(checker *c, type_words *words, const token *word) {
    const token **slot = &words->name;
    if (token_is_any(word, "signed unsigned"))
        slot = &words->sign;
    else if (token_is_any(word, "short long"))
        slot = &words->size;
    const bool long_long = *slot && token_is(*slot, "long") && token_is(word, "long");
    if (token_is(word, "*")) {
        check_report_pointer(c, word);
        words->clash = true;
    } else if (*slot && !long_long && !words->clash) {
        if (slot == &words->name && !token_is_any(*slot, "void struct") && !(*slot)->symbol->global)
            scope_report_unknown(c, *slot, USE_TYPE);
        else
            diagnose_error(c->diagnostics, token_alone(word), "'%s' cannot be combined with '%s'",
                           token_text(word), token_text(*slot));
        words->clash = true;
    }
    *slot = word;
}

/* ---- Structs ---- */

static bool add_member(checker *c, type *owner, const token *name, const type *t) {
    const type_member *earlier = type_find_member(owner, name->symbol);
    if (earlier) {
        diagnose_error(c->diagnostics, token_alone(name), "duplicate member '%s'",
                       token_text(name));
        scope_note_declaration(c, earlier->name);
    } else if (owner->scalar_count + t->scalar_count > LIMIT_STRUCT_SCALARS) {
        diagnose_error(c->diagnostics, token_alone(name),
                       "'%s' takes the struct past the limit of %d scalars", token_text(name),
                       LIMIT_STRUCT_SCALARS);
    } else if (t->depth >= LIMIT_TYPE_DEPTH) {
        diagnose_error(c->diagnostics, token_alone(name),
                       "structs and arrays are nested deeper than the limit of %d levels",
                       LIMIT_TYPE_DEPTH);
    } else {
        type_add_member(c->memory, owner, name, t);
        return true;
    }
    return false;
}

static bool add_members(checker *c, type *owner, const ast_declaration *source) {
    if (source->declarators.count == 0)
        return CHECK_REFUSE(c, token_alone(source->specifiers->words.items[0]),
                            "this member needs a name");
    const char *inner_name = source->specifiers->tag
                                 ? NULL
                                 : arena_format(c->memory, "%s_%s", owner->name,
                                                token_text(source->declarators.items[0]->name));
    const type *base = check_specifiers(c, source->specifiers, 0, inner_name).type;
    bool sound = true;
    for (uint32_t i = 0; i < source->declarators.count; i++) {
        const ast_declarator *declarator = source->declarators.items[i];
        const type *t = check_declarator(c, base, declarator, 0);
        if (declarator->initialiser)
            t = CHECK_FAIL(c, declarator->initialiser->where,
                           "a member cannot have an initialiser; every variable starts at zero");
        sound = t && add_member(c, owner, declarator->name, t) && sound;
    }
    return sound;
}

static void declare_tag(checker *c, const token *tag, const type *t) {
    if (tag->symbol->tagged && tag->symbol->tagged->definition) {
        diagnose_error(c->diagnostics, token_alone(tag), "redefinition of 'struct %s'",
                       token_text(tag));
        diagnose_note(c->diagnostics, token_alone(tag->symbol->tagged->definition),
                      "the earlier one is here");
    }
    tag->symbol->tagged = t ? t : &type_void;
}

static const type *define_struct(checker *c, const ast_specifiers *source, const token *keyword,
                                 const char *name) {
    if (c->function)
        return CHECK_FAIL(c, token_alone(keyword), "define the struct outside the kernel");
    if (!name && !source->tag)
        return CHECK_FAIL(c, token_alone(keyword),
                          "this struct needs a name; write 'typedef struct { ... } Name;'");
    type *t = type_struct(c->memory, name ? name : token_text(source->tag), keyword);
    bool sound = true;
    for (uint32_t i = 0; i < source->members.count; i++)
        sound = add_members(c, t, source->members.items[i]) && sound;
    if (sound && t->member_count == 0)
        sound = CHECK_REFUSE(c, token_alone(keyword), "a struct needs at least one member");
    if (source->tag)
        declare_tag(c, source->tag, sound ? t : NULL);
    return sound ? t : NULL;
}

/* ---- Specifiers ---- */

/* The tag of a struct with an error in it stands for void. */
static const type *named_type(checker *c, const token *name, bool is_tag) {
    const entity *e = name->symbol->global;
    const type *tagged = name->symbol->tagged;
    if (token_is(name, "void"))
        return &type_void;
    if (tagged && (is_tag || !e || !e->type))
        return tagged == &type_void ? NULL : tagged;
    if (e && !e->variable && !e->function)
        return e->type;
    scope_report_unknown(c, name, USE_TYPE);
    return NULL;
}

static const type *modified_type(checker *c, const type_words *words, const type *base) {
    const token *modifier = words->size ? words->size : words->sign;
    const bool is_integer =
        type_is_numeric(base) && base->scalar > SCALAR_BOOL && !scalar_is_real(base->scalar);
    if (!is_integer || (words->size && base != type_numeric(SCALAR_INT, 1)))
        return CHECK_FAIL(c, token_alone(modifier), "'%s' cannot be combined with '%s'",
                          token_text(modifier), base->name);
    scalar_kind scalar = base->scalar;
    if (words->size)
        scalar = token_is(words->size, "long") ? SCALAR_LONG : SCALAR_SHORT;
    /* Each signed kind is odd, and comes just before its unsigned one. */
    if (words->sign && token_is(words->sign, "unsigned") && scalar % 2 == 1)
        scalar++;
    return type_with_scalar(base, scalar);
}

specified check_specifiers(checker *c, const ast_specifiers *source, uint32_t allowed,
                           const char *struct_name) {
    specified result = {0};
    type_words words = {0};
    for (uint32_t i = 0; i < source->words.count; i++)
        if (!take_qualifier(c, &result, source->words.items[i], allowed))
            take_type_word(c, &words, source->words.items[i]);
    if (words.clash)
        return result;

    if (words.name && token_is(words.name, "struct"))
        result.type = source->tag && !source->has_members
                          ? named_type(c, source->tag, true)
                          : define_struct(c, source, words.name, struct_name);
    else if (words.name)
        result.type = named_type(c, words.name, false);
    else if (words.sign || words.size)
        result.type = type_numeric(SCALAR_INT, 1);
    else
        diagnose_error(c->diagnostics, token_alone(source->words.items[source->words.count - 1]),
                       "expected a type after '%s'",
                       token_text(source->words.items[source->words.count - 1]));
    if (result.type && (words.sign || words.size))
        result.type = modified_type(c, &words, result.type);
    return result;
}

/* ---- Declarators ---- */

static const type *array_of(checker *c, const type *element, int64_t length, token_range where) {
    if (length < 1)
        return CHECK_FAIL(c, where, "the length of an array must be at least 1, not %lld",
                          (long long)length);
    if (length > LIMIT_TABLE_SCALARS / element->scalar_count)
        return CHECK_FAIL(c, where,
                          "this array is too large: the limit is %d scalars in a local array, and "
                          "%d in a constant table; pass larger data as a gather array",
                          LIMIT_LOCAL_SCALARS, LIMIT_TABLE_SCALARS);
    if (element->depth >= LIMIT_TYPE_DEPTH)
        return CHECK_FAIL(c, where,
                          "structs and arrays are nested deeper than the limit of %d levels",
                          LIMIT_TYPE_DEPTH);
    return type_array(c->memory, element, (uint32_t)length);
}

const type *check_declarator(checker *c, const type *base, const ast_declarator *source,
                             uint32_t open_length) {
    const token_range name = token_alone(source->name);
    if (source->pointer) {
        check_report_pointer(c, source->pointer);
        return NULL;
    }
    if (source->stream)
        return CHECK_FAIL(c, token_alone(source->stream),
                          "only a parameter can be a stream; streams are made by host code, which "
                          "belongs in a .c file");
    if (base == &type_void)
        return CHECK_FAIL(c, name, "'%s' cannot have type 'void'", token_text(source->name));
    const type *t = base;
    for (uint32_t i = source->lengths.count; t && i-- > 0;) {
        const ast_expression *given = source->lengths.items[i];
        int64_t length = open_length;
        if (!given && (i > 0 || open_length == 0))
            return CHECK_FAIL(c, name, "the array '%s' needs a length in its brackets",
                              token_text(source->name));
        if (given &&
            !check_constant_integer(c, check_value(c, given), "the length of an array", &length))
            return NULL;
        t = array_of(c, t, length, given ? given->where : name);
    }
    return t;
}
