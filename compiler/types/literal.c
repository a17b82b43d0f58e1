/* The values of numbers, characters and strings. */
#include "ir/arith.h"
#include "types/checker.h"

#include <ctype.h>
#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <strings.h>

expression *literal_integer(checker *c, token_range where, scalar_kind scalar, uint64_t value) {
    expression *e = expression_new(c, EXPRESSION_LITERAL, type_numeric(scalar, 1), where, NULL, 0);
    e->bits = ir_bits_of_int(scalar_value_kind(scalar), (int64_t)value);
    return e;
}

/* A float is read as one, since going through a double could round twice. The locale of a program
 * that embeds the compiler may have a decimal comma. */
static uint64_t read_real(const char *digits, ir_kind kind, const char **end) {
    const locale_t plain = newlocale(LC_ALL_MASK, "C", NULL);
    const locale_t before = uselocale(plain);
    char *stop = NULL;
    const double value = kind == IR_F32 ? strtof(digits, &stop) : strtod(digits, &stop);
    uselocale(before);
    freelocale(plain);
    *end = stop;
    return ir_bits_of_real(kind, value);
}

void literal_make_double(expression *literal) {
    const char *end = NULL;
    literal->type = type_numeric(SCALAR_DOUBLE, 1);
    literal->bits = read_real(token_text(literal->where.caret), IR_F64, &end);
}

static expression *check_real(checker *c, token_range where, bool hexadecimal) {
    const char *digits = token_text(where.caret);
    const char *suffix = NULL;
    expression *e = literal_integer(c, where, SCALAR_FLOAT, 0);
    e->bits = read_real(digits, IR_F32, &suffix);
    e->flexible = !*suffix;
    if (hexadecimal && !strpbrk(digits, "pP"))
        return CHECK_FAIL(c, where, "a hexadecimal real needs an exponent, as in '0x1.8p3'");
    if (strcasecmp(suffix, "l") == 0)
        literal_make_double(e);
    else if (*suffix && strcasecmp(suffix, "f") != 0)
        return CHECK_FAIL(c, where, "invalid suffix '%.20s' on a real number", suffix);
    if (isinf(ir_real_of_bits(scalar_value_kind(e->type->scalar), e->bits)))
        ARENA_PUSH(c->memory, c->huge_reals, c->huge_real_count, e);
    return e;
}

void literal_warn_of_overflow(checker *c) {
    for (uint32_t i = 0; i < c->huge_real_count; i++) {
        const expression *e = c->huge_reals[i];
        if (isinf(ir_real_of_bits(scalar_value_kind(e->type->scalar), e->bits)))
            diagnose_warning(c->diagnostics, e->where,
                             "this number is too large for a '%s', and becomes infinity",
                             e->type->name);
    }
}

/* The first of C's types for such a literal that holds the value. */
static scalar_kind integer_kind(uint64_t value, bool decimal, bool is_unsigned, bool is_long) {
    if (!is_long && !is_unsigned && value <= INT32_MAX)
        return SCALAR_INT;
    if (!is_long && (is_unsigned || !decimal) && value <= UINT32_MAX)
        return SCALAR_UINT;
    return !is_unsigned && value <= INT64_MAX ? SCALAR_LONG : SCALAR_ULONG;
}

static bool is_integer_suffix(const char *suffix) {
    static const char *const known[] = {"", "u", "l", "ll", "ul", "ull", "lu", "llu"};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (strcasecmp(suffix, known[i]) == 0)
            return true;
    return false;
}

static expression *check_integer(checker *c, token_range where) {
    const char *digits = token_text(where.caret);
    char *suffix = NULL;
    errno = 0;
    const uint64_t value = strtoull(digits, &suffix, 0);
    if (errno == ERANGE)
        return CHECK_FAIL(c, where, "this integer is too large for 64 bits");
    if (isdigit((unsigned char)*suffix))
        return CHECK_FAIL(c, where, "invalid digit '%c': a number that starts with 0 is octal",
                          *suffix);
    if (!is_integer_suffix(suffix))
        return CHECK_FAIL(c, where, "invalid suffix '%.20s' on an integer%s", suffix,
                          strcasecmp(suffix, "f") == 0 ? "; a float needs a '.', as in '1.0f'"
                                                       : "");
    const scalar_kind kind = integer_kind(value, digits[0] != '0', strpbrk(suffix, "uU") != NULL,
                                          strpbrk(suffix, "lL") != NULL);
    return literal_integer(c, where, kind, value);
}

/* ---- Characters and strings ---- */

/* Reads one character, or escape, and moves past it. Gives -1 for a bad escape. */
static int read_character(const char **at) {
    static const char names[] = "abfnrtv\\'\"?";
    static const char meanings[] = "\a\b\f\n\r\t\v\\'\"?";
    const char *p = *at;
    *at += p[0] == '\\' ? 2 : 1;
    if (p[0] != '\\')
        return (unsigned char)p[0];
    const char *name = strchr(names, p[1]);
    if (name)
        return meanings[name - names];
    const bool hexadecimal = p[1] == 'x';
    const char *first = p + (hexadecimal ? 2 : 1);
    char digits[4] = "";
    const size_t available = strspn(first, hexadecimal ? "0123456789abcdefABCDEF" : "01234567");
    const size_t count = available > 3 ? 3 : available;
    memcpy(digits, first, count);
    *at = first + count;
    const long value = strtol(digits, NULL, hexadecimal ? 16 : 8);
    return count == 0 || value > UINT8_MAX ? -1 : (int)value;
}

static expression *check_character(checker *c, token_range where) {
    const char *at = token_text(where.caret) + 1;
    const int value = *at == '\'' ? -1 : read_character(&at);
    if (value < 0 || strcmp(at, "'") != 0)
        return CHECK_FAIL(c, where, "single quotes hold exactly one character or escape");
    return literal_integer(c, where, SCALAR_INT,
                           (uint64_t)(value > INT8_MAX ? value - 256 : value));
}

const char *check_string(checker *c, const ast_expression *source) {
    text out = {.owner = c->memory};
    for (const token *t = source->where.caret; t->class == TOKEN_STRING; t++) {
        for (const char *at = token_text(t) + 1; *at != '"';) {
            if (at[0] == '\\' && at[1] == '\n') {
                at += 2;
                continue;
            }
            const int value = read_character(&at);
            if (value <= 0)
                return CHECK_FAIL(c, token_alone(t), "this string has %s",
                                  value ? "an unknown escape" : "a zero byte");
            text_append(&out, &(char){(char)value}, 1);
        }
    }
    return text_string(&out);
}

expression *check_literal(checker *c, const ast_expression *source) {
    const token *t = source->where.caret;
    if (t->class == TOKEN_WORD)
        return literal_integer(c, source->where, SCALAR_BOOL, token_is(t, "true"));
    if (t->class == TOKEN_CHARACTER)
        return check_character(c, source->where);
    const bool hexadecimal = strncasecmp(token_text(t), "0x", 2) == 0;
    return strpbrk(token_text(t), hexadecimal ? ".pP" : ".eE")
               ? check_real(c, source->where, hexadecimal)
               : check_integer(c, source->where);
}
