/* Literals that C, CUDA and OpenCL C all read alike. */
#include "emit/literal.h"

#include "ir/arith.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_COMMENT = 100, BYTES_IN_ROW = 24 };

/* The shortest of the usual lengths that reads back as the same number. */
static void put_real(text *out, ir_kind kind, double value) {
    const char *suffix = kind == IR_F32 ? "F" : "";
    if (!isfinite(value)) {
        text_format(out, "(%s.0%s / 0.0%s)",
                    isnan(value) ? "0"
                    : value < 0  ? "-1"
                                 : "1",
                    suffix, suffix);
        return;
    }
    char digits[32];
    for (int precision = kind == IR_F32 ? 7 : 15; precision <= 17; precision++) {
        snprintf(digits, sizeof digits, "%.*g", precision, value);
        if ((kind == IR_F32 ? strtof(digits, NULL) : strtod(digits, NULL)) == value)
            break;
    }
    text_format(out, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", suffix);
}

void literal_number(text *out, ir_kind kind, uint64_t bits) {
    const char *size = ir_kind_size(kind) == 8 ? "L" : "";
    const int64_t value = ir_int_of_bits(kind, bits);
    if (kind == IR_BOOL)
        text_put(out, bits ? "true" : "false");
    else if (ir_is_real(kind))
        put_real(out, kind, ir_real_of_bits(kind, bits));
    else if (!ir_is_signed(kind))
        text_format(out, bits > INT32_MAX ? "0x%" PRIx64 "U%s" : "%" PRIu64 "U%s", bits, size);
    else if (value == (kind == IR_I32 ? INT32_MIN : INT64_MIN))
        text_format(out, "(%" PRId64 "%s - 1)", value + 1, size);
    else
        text_format(out, "%" PRId64 "%s", value, size);
}

void literal_string(text *out, const char *string) {
    text_put(out, "\"");
    for (const char *at = string; *at; at++) {
        const uint8_t byte = (uint8_t)*at;
        if (byte == '\n' || byte == '\t')
            text_put(out, byte == '\n' ? "\\n" : "\\t");
        else if (byte < ' ' || byte > '~')
            text_format(out, "\\%03o", byte);
        else if (byte == '"' || byte == '\\' || (byte == '?' && at > string && at[-1] == '?'))
            text_format(out, "\\%c", byte);
        else
            text_append(out, at, 1);
    }
    text_put(out, "\"");
}

/* Whether two characters would open or close a comment, or start a trigraph. */
static bool must_part(char first, char second) {
    return (first == '*' && second == '/') || (first == '/' && second == '*') ||
           (first == '?' && second == '?');
}

void literal_comment(text *out, const char *string) {
    const char *start = string + strspn(string, " \t");
    const char *at = start;
    for (; *at && at - start < LONGEST_COMMENT; at++) {
        const uint8_t byte = (uint8_t)*at;
        if (at > start && must_part(at[-1], *at))
            text_put(out, " ");
        text_append(out, byte < ' ' || byte > '~' ? " " : at, 1);
    }
    text_put(out, *at ? " ..." : "");
}

void literal_bytes(text *out, const text *bytes) {
    text_put(out, "{");
    for (size_t i = 0; i < bytes->length; i++) {
        const uint8_t byte = (uint8_t)bytes->bytes[i];
        const char digits[] = {(char)('0' + byte / 100), (char)('0' + byte / 10 % 10),
                               (char)('0' + byte % 10), ','};
        const size_t skip = byte < 10 ? 2 : byte < 100 ? 1 : 0;
        text_put(out, i % BYTES_IN_ROW ? "" : "\n    ");
        text_append(out, digits + skip, sizeof digits - skip);
    }
    text_put(out, "0}");
}
