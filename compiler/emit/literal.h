/* Numbers and text as C spells them. Text stays text, whatever it holds. */
#ifndef STREAMCC_EMIT_LITERAL_H
#define STREAMCC_EMIT_LITERAL_H

#include "base/text.h"
#include "ir/ir.h"

/* A constant expression of a scalar kind. It starts with a minus sign if it is negative. */
void literal_number(text *out, ir_kind kind, uint64_t bits);

void literal_string(text *out, const char *string);

/* Text that may stand in a block comment, on one line. */
void literal_comment(text *out, const char *string);

/* An array's initialiser, with a zero byte at its end. Long strings are not portable. */
void literal_bytes(text *out, const text *bytes);

#endif
