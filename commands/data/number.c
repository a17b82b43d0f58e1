/* Converts numbers. Text files hold millions of them, and strtod and printf take several times as
 * long as all the rest, so those two get only what one exact step in long double cannot do. */
#include "data/number.h"

#include <endian.h>
#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

_Static_assert(LDBL_MANT_DIG >= 64, "a long double must hold every 64-bit integer");

#define EACH_INTEGER(X)                                                                            \
    X(IR_I8, int8_t, "char", INT8_MIN, INT8_MAX)                                                   \
    X(IR_U8, uint8_t, "uchar", 0, UINT8_MAX)                                                       \
    X(IR_I16, int16_t, "short", INT16_MIN, INT16_MAX)                                              \
    X(IR_U16, uint16_t, "ushort", 0, UINT16_MAX)                                                   \
    X(IR_I32, int32_t, "int", INT32_MIN, INT32_MAX)                                                \
    X(IR_U32, uint32_t, "uint", 0, UINT32_MAX)                                                     \
    X(IR_I64, int64_t, "long", INT64_MIN, INT64_MAX)                                               \
    X(IR_U64, uint64_t, "ulong", 0, UINT64_MAX)
#define EACH_REAL(X)                                                                               \
    X(IR_F32, float, "float", -FLT_MAX, FLT_MAX) X(IR_F64, double, "double", -DBL_MAX, DBL_MAX)

static const struct {
    const char *name;
    number least;
    number greatest;
} kinds[IR_KIND_COUNT] = {
#define DESCRIBE(kind, type, name, least, greatest) [kind] = {name, least, greatest},
    EACH_INTEGER(DESCRIBE) EACH_REAL(DESCRIBE)};

const char *number_type_name(const ir_field *field) {
    return field->is_bool ? "bool" : kinds[field->kind].name;
}

number number_least(const ir_field *field) {
    return kinds[field->kind].least;
}

number number_greatest(const ir_field *field) {
    return field->is_bool ? 1 : kinds[field->kind].greatest;
}

/* ---- Fields, which in a file need not be aligned ---- */

#define LOAD(kind, type, ...)                                                                      \
    case kind: {                                                                                   \
        type held;                                                                                 \
        memcpy(&held, (const char *)element + field->offset, sizeof held);                         \
        return held;                                                                               \
    }

number number_load(const ir_field *field, const void *element) {
    switch (field->kind) {
        EACH_INTEGER(LOAD)
        EACH_REAL(LOAD)
    default:
        return 0;
    }
}

#define STORE(kind, type, ...)                                                                     \
    case kind: {                                                                                   \
        const type held = (type)value;                                                             \
        memcpy((char *)element + field->offset, &held, sizeof held);                               \
        return held;                                                                               \
    }

/* Gives what the field then holds. */
static inline number store(const ir_field *field, void *element, number value) {
    switch (field->kind) {
        EACH_INTEGER(STORE)
        EACH_REAL(STORE)
    default:
        return 0;
    }
}

number_loss number_store_integer(const ir_field *field, void *element, number value) {
    if (value >= number_least(field) && value <= number_greatest(field))
        return store(field, element, value) == value ? LOSS_NONE : LOSS_FRACTION;
    store(field, element, value > 0 ? number_greatest(field) : value < 0 ? number_least(field) : 0);
    return LOSS_RANGE;
}

/* ---- Reading ---- */

enum { MOST_DIGITS = 19, MOST_EXACT_POWER = 27, LONGEST_TEXT = 400 };

static const number powers_of_ten[MOST_EXACT_POWER + 1] = {
    1e0L,  1e1L,  1e2L,  1e3L,  1e4L,  1e5L,  1e6L,  1e7L,  1e8L,  1e9L,
    1e10L, 1e11L, 1e12L, 1e13L, 1e14L, 1e15L, 1e16L, 1e17L, 1e18L, 1e19L,
    1e20L, 1e21L, 1e22L, 1e23L, 1e24L, 1e25L, 1e26L, 1e27L};

static const number tenths[MOST_EXACT_POWER + 1] = {
    1e-0L,  1e-1L,  1e-2L,  1e-3L,  1e-4L,  1e-5L,  1e-6L,  1e-7L,  1e-8L,  1e-9L,
    1e-10L, 1e-11L, 1e-12L, 1e-13L, 1e-14L, 1e-15L, 1e-16L, 1e-17L, 1e-18L, 1e-19L,
    1e-20L, 1e-21L, 1e-22L, 1e-23L, 1e-24L, 1e-25L, 1e-26L, 1e-27L};

static number scaled(number value, int power) {
    return power < 0 ? value / powers_of_ten[-power] : value * powers_of_ten[power];
}

/* Joins neighbouring digits, then pairs, then fours. False if not all eight bytes are digits. */
static inline bool take_eight_digits(const char *at, uint64_t *digits) {
    uint64_t bytes;
    memcpy(&bytes, at, sizeof bytes);
    bytes = le64toh(bytes) ^ 0x3030303030303030U;
    if ((bytes | (bytes + 0x7676767676767676U)) & 0x8080808080808080U)
        return false;
    bytes = (bytes * 10 + (bytes >> 8)) & 0x00ff00ff00ff00ffU;
    bytes = (bytes * 100 + (bytes >> 16)) & 0x0000ffff0000ffffU;
    *digits = *digits * 100000000 + (uint32_t)(bytes * 10000 + (bytes >> 32));
    return true;
}

static inline const char *take_digits(const char *at, const char *end, uint64_t *digits) {
    uint64_t value = *digits;
    while (end - at >= 8 && take_eight_digits(at, &value))
        at += 8;
    for (; at < end && (unsigned char)(*at - '0') < 10; at++)
        value = value * 10 + (unsigned char)(*at - '0');
    *digits = value;
    return at;
}

static const char *skip_zeros(const char *at, const char *end) {
    while (at < end && *at == '0')
        at++;
    return at;
}

/* Adds the exponent to `power`, if that is all that is left. */
static bool take_exponent(const char *at, const char *end, ptrdiff_t *power) {
    if (at == end)
        return true;
    if ((*at++ | ' ') != 'e' || at == end || end - at > 4)
        return false;
    const bool negative = *at == '-';
    at += negative || *at == '+';
    uint64_t exponent = 0;
    if (at == end || take_digits(at, end, &exponent) != end)
        return false;
    *power += negative ? -(ptrdiff_t)exponent : (ptrdiff_t)exponent;
    return true;
}

/* Its digits and its power of ten are both exact in a long double. */
typedef struct decimal {
    uint64_t digits;
    int power;
    float sign; /* a factor, since a branch on it would go wrong every other time */
} decimal;

static inline __attribute__((always_inline)) bool scan_decimal(const char *at, const char *end,
                                                               decimal *found) {
    static const float signs[] = {1, -1};
    const bool negative = *at == '-';
    at += negative || *at == '+';
    uint64_t digits = 0;
    const char *first = skip_zeros(at, end);
    const char *after = take_digits(first, end, &digits);
    ptrdiff_t count = after - first;
    ptrdiff_t power = 0;
    const bool has_whole_part = after > at;
    if (after < end && *after == '.') {
        const char *fraction = after + 1;
        first = count ? fraction : skip_zeros(fraction, end);
        after = take_digits(first, end, &digits);
        count += after - first;
        power = fraction - after;
    }
    if ((!has_whole_part && !power) || count > MOST_DIGITS || !take_exponent(after, end, &power) ||
        labs(power) > MOST_EXACT_POWER)
        return false;
    *found = (decimal){digits, (int)power, signs[negative]};
    return true;
}

/* `kind` is IR_F32 or IR_F64 to round to that, or else IR_VOID. */
static bool parse_by_library(const char *string, size_t length, ir_kind kind, number *value) {
    char copy[LONGEST_TEXT + 1];
    if (length > LONGEST_TEXT)
        return false;
    memcpy(copy, string, length);
    copy[length] = '\0';
    if (strcasecmp(copy, "true") == 0 || strcasecmp(copy, "false") == 0) {
        *value = strlen(copy) == strlen("true");
        return strlen(copy) == length;
    }
    char *end;
    errno = 0;
    *value = kind == IR_F32   ? strtof(copy, &end)
             : kind == IR_F64 ? strtod(copy, &end)
                              : strtold(copy, &end);
    if (errno == ERANGE && kind == IR_VOID)
        *value = copysignl(isinf(*value) ? LDBL_MAX : LDBL_MIN, *value);
    return end == copy + length;
}

bool number_parse(const char *string, size_t length, number *value) {
    decimal found;
    if (length == 0)
        return false;
    if (!scan_decimal(string, string + length, &found))
        return parse_by_library(string, length, IR_VOID, value);
    *value = scaled(found.digits, found.power) * found.sign;
    return true;
}

static number nearest(ir_kind kind, number value) {
    return kind == IR_F32 ? (number)(float)value : (number)(double)value;
}

/* Only such a value may round the other way than the text that it was rounded from. */
static bool is_midway(ir_kind kind, number value) {
    const number other = 2 * value - nearest(kind, value);
    return other != value && nearest(kind, other) == other;
}

static bool is_whole_text(const char *string, size_t length) {
    uint64_t ignored = 0;
    return take_digits(string + 1, string + length, &ignored) == string + length;
}

static number_loss store_any_text(const ir_field *field, void *element, const char *string,
                                  size_t length) {
    number value;
    if (!number_parse(string, length, &value))
        return LOSS_NO_NUMBER;
    const number_loss loss = number_store(field, element, value);
    if (loss != LOSS_ROUNDED)
        return loss;
    const bool is_zero = nearest(field->kind, value) == 0;
    const bool is_large = fabsl(value) > 1 / FLT_EPSILON;
    number exact;
    if (is_midway(field->kind, value) && parse_by_library(string, length, field->kind, &exact))
        store(field, element, exact);
    return is_zero || (is_large && is_whole_text(string, length)) ? LOSS_ROUNDED : LOSS_NONE;
}

/* Multiplies where it should divide, and so gives up if the result is within 1% of a tie. */
static inline bool store_real_quickly(const ir_field *field, void *element, decimal found) {
    const number size =
        found.digits * (found.power < 0 ? tenths[-found.power] : powers_of_ten[found.power]);
    const double wide = (double)size;
    if (field->kind == IR_F64) {
        const double value = wide * found.sign;
        memcpy((char *)element + field->offset, &value, sizeof value);
        return wide + (double)(size - wide) * 1.01 == wide;
    }
    const float narrow = (float)wide;
    const float value = narrow * found.sign;
    memcpy((char *)element + field->offset, &value, sizeof value);
    return (float)(narrow + (wide - narrow) * 1.01) == narrow;
}

number_loss number_store_text(const ir_field *field, void *element, const char *string,
                              size_t length) {
    decimal found;
    const bool is_quick = length > 0 && ir_is_real(field->kind) &&
                          scan_decimal(string, string + length, &found) &&
                          (found.power != 0 || found.digits >> FLT_MANT_DIG == 0) &&
                          store_real_quickly(field, element, found);
    return is_quick ? LOSS_NONE : store_any_text(field, element, string, length);
}

/* ---- Writing ---- */

/* Gives where the digits start. Four at a time keep the chain of divisions short. */
static char *put_digits_before(char *end, uint64_t value) {
    char *first = end;
    do {
        const uint32_t four = (uint32_t)(value % 10000);
        first -= 4;
        first[0] = (char)('0' + four / 1000);
        first[1] = (char)('0' + four / 100 % 10);
        first[2] = (char)('0' + four / 10 % 10);
        first[3] = (char)('0' + four % 10);
    } while (value /= 10000);
    while (*first == '0' && first + 1 < end)
        first++;
    return first;
}

static size_t put_whole(char *out, uint64_t value) {
    char digits[20];
    const char *first = put_digits_before(digits + sizeof digits, value);
    const size_t count = (size_t)(digits + sizeof digits - first);
    memcpy(out, first, count);
    return count;
}

/* Lays out digits * 10^power, which is no integer below 10^15, as %g would. */
static size_t put_decimal(char *out, uint64_t digits, int power) {
    for (; digits % 10 == 0; digits /= 10)
        power++;
    const size_t count = put_whole(out + 1, digits);
    const int exponent = (int)count - 1 + power;
    if (exponent < 0 && exponent >= -4) {
        const size_t lead = (size_t)(1 - exponent);
        memmove(out + lead, out + 1, count);
        memcpy(out, "0.000", lead);
        return lead + count;
    }
    const bool is_plain = exponent >= 0 && power < 0;
    const size_t whole = is_plain ? (size_t)exponent + 1 : 1;
    memmove(out, out + 1, whole);
    out[whole] = '.';
    size_t length = count + (count > 1);
    if (is_plain)
        return length;
    out[length++] = 'e';
    out[length++] = exponent < 0 ? '-' : '+';
    if (abs(exponent) < 10)
        out[length++] = '0';
    return length + put_whole(out + length, (uint64_t)abs(exponent));
}

/* Scales a positive real to an integer with digits to spare, and rounds as many of them off as
 * leave it nearer to the real than to its neighbours. Gives 0 if it cannot be sure. */
static size_t put_real_plainly(char *out, ir_kind kind, double value) {
    const int log10_of_2 = 1233; /* in 4096ths */
    int exponent;
    const double fraction = frexp(value, &exponent);
    const int power = ((exponent - 1) * log10_of_2 >> 12) - (kind == IR_F32 ? 9 : 17);
    if (abs(power) > MOST_EXACT_POWER)
        return 0;
    const int64_t all = llrintl(scaled(value, -power));
    const double reach = (double)all / fraction * (kind == IR_F32 ? FLT_EPSILON : DBL_EPSILON) / 4;
    const double sure_reach = (fraction == 0.5 ? reach / 2 : reach) - 1;
#pragma GCC unroll 5
    for (int64_t unit = 10000; unit > 0; unit /= 10) {
        const int64_t digits = (all + unit / 2) / unit * unit;
        const double distance = (double)llabs(digits - all);
        if (distance >= reach + 1)
            continue;
        if (distance >= sure_reach && is_midway(kind, scaled(digits, power)))
            return 0;
        if (distance < sure_reach || nearest(kind, scaled(digits, power)) == value)
            return put_decimal(out, (uint64_t)digits, power);
    }
    return 0;
}

static size_t put_real_by_library(char *out, ir_kind kind, double value) {
    for (int digits = kind == IR_F32 ? FLT_DIG : DBL_DIG;; digits++) {
        const size_t length = (size_t)snprintf(out, NUMBER_TEXT_SIZE - 1, "%.*g", digits, value);
        number back = 0;
        if (!isfinite(value) || (parse_by_library(out, length, kind, &back) && back == value))
            return length;
    }
}

static size_t put_real(char *out, ir_kind kind, double size) {
    if (size < 1e15 && (double)(int64_t)size == size)
        return put_whole(out, (uint64_t)size);
    const size_t length = isfinite(size) ? put_real_plainly(out, kind, size) : 0;
    return length ? length : put_real_by_library(out, kind, size);
}

size_t number_format(const ir_field *field, const void *element, char *out) {
    const number value = number_load(field, element);
    const size_t sign = !isnan(value) & (signbit((double)value) != 0);
    *out = '-';
    return sign + (ir_is_real(field->kind) ? put_real(out + sign, field->kind, fabs((double)value))
                                           : put_whole(out + sign, (uint64_t)fabsl(value)));
}

size_t number_format_all(const ir_element *type, const void *element, char separator, char *out) {
    size_t length = 0;
    for (uint32_t i = 0; i < type->field_count; i++) {
        length += number_format(&type->fields[i], element, out + length);
        out[length++] = separator;
    }
    return length;
}

const char *number_text(arena *owner, const ir_field *field, const void *element) {
    char digits[NUMBER_TEXT_SIZE];
    return arena_string(owner, digits, number_format(field, element, digits));
}

const char *number_value_text(arena *owner, ir_kind kind, number value) {
    const ir_field field = {.kind = kind};
    uint64_t held;
    store(&field, &held, value);
    return number_text(owner, &field, &held);
}
