/* A string that grows at its end. */
#ifndef STREAMCC_BASE_TEXT_H
#define STREAMCC_BASE_TEXT_H

#include "base/arena.h"

/* Starts as `(text){.owner = some_arena}`. */
typedef struct text {
    arena *owner;
    char *bytes;
    size_t length;
    size_t capacity;
} text;

void text_append(text *out, const char *bytes, size_t length);
void text_put(text *out, const char *string);
void text_format(text *out, const char *format, ...) __attribute__((format(printf, 2, 3)));
void text_vformat(text *out, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* What has been written so far, ending in a zero byte. */
const char *text_string(const text *out);

#endif
