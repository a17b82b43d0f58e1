/* Checks the format of a printf against its arguments, and writes it again in the form that every
 * target takes: no length but "ll", and that exactly where the argument has 64 bits. */
#include "types/checker.h"

enum { LONGEST_FIELD_DIGITS = 3 };

typedef struct printing {
    const ast_expression *call;
    uint32_t next; /* among the call's operands */
    text format;
    expression *values[LIMIT_PRINTED_VALUES];
    uint32_t value_count;
} printing;

/* One `%...` of a format. */
typedef struct conversion {
    const char *start;
    int layout_length; /* of the '%', flags, width and precision */
    int length;
    char letter;
} conversion;

static const char *after_digits(const char *at, bool *sound) {
    const size_t digits = strspn(at, "0123456789");
    *sound = *sound && digits <= LONGEST_FIELD_DIGITS;
    return at + digits;
}

/* The letter is 0 if the conversion is malformed. */
static conversion read_conversion(const char *start) {
    bool sound = true;
    const char *at = after_digits(start + 1 + strspn(start + 1, "-+ #0"), &sound);
    if (*at == '.')
        at = after_digits(at + 1, &sound);
    const char *letter = at + strspn(at, "hlzjtL");
    sound = sound && *letter && strchr("diuoxXcfFeEgGaAs", *letter);
    return (conversion){start, (int)(at - start), (int)(letter - start) + (*letter ? 1 : 0),
                        (char)(sound ? *letter : '\0')};
}

/* C has no meaning for some flags with some letters, and compilers warn of them. */
static void put_layout(text *format, const conversion *spec) {
    const char *flags = strchr("di", spec->letter)    ? "-+ 0"
                        : strchr("oxX", spec->letter) ? "-#0"
                        : spec->letter == 'u'         ? "-0"
                        : spec->letter == 'c'         ? "-"
                                                      : "-+ #0";
    const size_t flag_count = strspn(spec->start + 1, "-+ #0");
    const char *width = spec->start + 1 + flag_count;
    const size_t rest = (size_t)spec->layout_length - 1 - flag_count;
    const char *point = memchr(width, '.', rest);
    text_put(format, "%");
    for (const char *flag = flags; *flag; flag++) {
        const bool overridden = (*flag == ' ' && memchr(spec->start + 1, '+', flag_count)) ||
                                (*flag == '0' && (memchr(spec->start + 1, '-', flag_count) ||
                                                  (point && strchr("diuoxX", spec->letter))));
        if (!overridden && memchr(spec->start + 1, *flag, flag_count))
            text_append(format, flag, 1);
    }
    text_append(format, width, point && spec->letter == 'c' ? (size_t)(point - width) : rest);
}

/* A string is a constant, so it becomes part of the format. */
static bool add_string(checker *c, printing *p, const conversion *spec,
                       const ast_expression *source) {
    if (source->kind != AST_STRING || spec->length != 2)
        return CHECK_REFUSE(c, source->where, "a string is printed by a plain '%%s', from quotes");
    const char *string = check_string(c, source);
    for (const char *at = string; at && *at; at++)
        text_append(&p->format, *at == '%' ? "%%" : at, *at == '%' ? 2 : 1);
    return string != NULL;
}

static scalar_kind printed_kind(char letter, scalar_kind given) {
    if (scalar_is_real(given))
        return given;
    if (letter == 'c')
        return SCALAR_INT;
    const bool is_signed = letter == 'd' || letter == 'i';
    if (given >= SCALAR_LONG)
        return is_signed ? SCALAR_LONG : SCALAR_ULONG;
    return is_signed ? SCALAR_INT : SCALAR_UINT;
}

/* As in C, "h" and "hh" cut an integer to 16 and 8 bits. */
static expression *shortened(checker *c, const conversion *spec, expression *e) {
    const size_t halvings = strspn(spec->start + spec->layout_length, "h");
    if (halvings == 0 || type_is_real(e->type))
        return e;
    const bool is_signed = spec->letter == 'd' || spec->letter == 'i';
    const scalar_kind kind = halvings == 1 ? (is_signed ? SCALAR_SHORT : SCALAR_USHORT)
                                           : (is_signed ? SCALAR_CHAR : SCALAR_UCHAR);
    return convert_to(c, e, type_numeric(kind, 1), "");
}

static bool add_value(checker *c, printing *p, const conversion *spec,
                      const ast_expression *source) {
    expression *e = check_value(c, source);
    if (!e)
        return false;
    if (!type_is_scalar(e->type))
        return CHECK_REFUSE(c, e->where,
                            "'printf' takes scalars; print the parts of this '%s' one "
                            "by one",
                            e->type->name);
    if (type_is_real(e->type) != (strchr("fFeEgGaA", spec->letter) != NULL))
        return CHECK_REFUSE(c, e->where, "'%.*s' cannot print a '%s'; write '%s'", spec->length,
                            spec->start, e->type->name, type_is_real(e->type) ? "%g" : "%d");
    if (p->value_count == LIMIT_PRINTED_VALUES)
        return CHECK_REFUSE(c, e->where, "this is past the limit of %d values in one 'printf'",
                            LIMIT_PRINTED_VALUES);
    e = shortened(c, spec, e);
    const scalar_kind kind = printed_kind(spec->letter, e->type->scalar);
    put_layout(&p->format, spec);
    text_format(&p->format, "%s%c", kind == SCALAR_LONG || kind == SCALAR_ULONG ? "ll" : "",
                spec->letter);
    p->values[p->value_count++] = convert_to(c, e, type_numeric(kind, 1), "");
    return true;
}

static bool add_conversion(checker *c, printing *p, const conversion *spec) {
    const token_range format = p->call->operands.items[1]->where;
    if (!spec->letter)
        return CHECK_REFUSE(
            c, format,
            "'%.*s' is not a conversion that a kernel can print; there are d i u o x "
            "X c s f F e E g G a A, with a width and precision of up to 3 digits",
            spec->length, spec->start);
    if (p->next == p->call->operands.count)
        return CHECK_REFUSE(c, format, "the format has no argument for '%.*s'", spec->length,
                            spec->start);
    const ast_expression *source = p->call->operands.items[p->next++];
    return spec->letter == 's' ? add_string(c, p, spec, source) : add_value(c, p, spec, source);
}

static bool add_format(checker *c, printing *p, const char *at) {
    while (*at) {
        const size_t plain = at[0] == '%' && at[1] == '%' ? 2 : strcspn(at, "%");
        text_append(&p->format, at, plain);
        at += plain;
        if (plain > 0)
            continue;
        const conversion spec = read_conversion(at);
        if (!add_conversion(c, p, &spec))
            return false;
        at += spec.length;
    }
    return true;
}

expression *check_printf(checker *c, const ast_expression *call) {
    if (call->operands.count < 2 || call->operands.items[1]->kind != AST_STRING)
        return CHECK_FAIL(c, call->where, "'printf' starts with a format in double quotes");
    printing p = {.call = call, .next = 2, .format.owner = c->memory};
    const char *format = check_string(c, call->operands.items[1]);
    if (!format || !add_format(c, &p, format))
        return NULL;
    if (p.next < call->operands.count)
        return CHECK_FAIL(c, call->operands.items[p.next]->where,
                          "the format has no conversion for this argument");
    expression *e =
        expression_new(c, EXPRESSION_PRINT, &type_void, call->where, p.values, p.value_count);
    e->format = text_string(&p.format);
    return e;
}
