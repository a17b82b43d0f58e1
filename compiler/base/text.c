/* A string that grows at its end, by doubling within an arena. */
#include "base/text.h"

#include <stdio.h>
#include <string.h>

enum { FIRST_CAPACITY = 64 };

static void reserve(text *out, size_t more) {
    if (out->length + more < out->capacity)
        return;
    const size_t capacity = 2 * (out->length + more) + FIRST_CAPACITY;
    char *bytes = arena_alloc_unset(out->owner, capacity, 1);
    memcpy(bytes, text_string(out), out->length);
    bytes[out->length] = '\0';
    out->bytes = bytes;
    out->capacity = capacity;
}

void text_append(text *out, const char *bytes, size_t length) {
    reserve(out, length);
    if (length)
        memcpy(out->bytes + out->length, bytes, length);
    out->length += length;
    out->bytes[out->length] = '\0';
}

void text_put(text *out, const char *string) {
    text_append(out, string, strlen(string));
}

void text_vformat(text *out, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    reserve(out, 0);
    const size_t room = out->capacity - out->length;
    const int written = vsnprintf(out->bytes + out->length, room, format, args);
    const size_t length = written < 0 ? 0 : (size_t)written;
    if (length >= room) {
        reserve(out, length);
        vsnprintf(out->bytes + out->length, length + 1, format, again);
    }
    va_end(again);
    out->length += length;
}

void text_format(text *out, const char *format, ...) {
    va_list args;
    va_start(args, format);
    text_vformat(out, format, args);
    va_end(args);
}

const char *text_string(const text *out) {
    return out->bytes ? out->bytes : "";
}
