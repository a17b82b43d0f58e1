/* Identifiers for generated code: the user's own where they are free, and never the same twice. */
#ifndef STREAMCC_EMIT_NAMES_H
#define STREAMCC_EMIT_NAMES_H

#include "base/arena.h"

#include <stdint.h>

/* Starts with `memory`, and `outer` for a scope within another. */
typedef struct name_scope {
    arena *memory;
    const struct name_scope *outer;
    struct name_entry *entries;
    uint32_t count;
    uint32_t capacity;
    uint32_t temporaries;
} name_scope;

/* Keeps others from having this very name. */
void names_reserve(name_scope *scope, const char *name);

/* A new name like `wanted`, or with null, one for a temporary. */
const char *names_claim(name_scope *scope, const char *wanted);

#endif
