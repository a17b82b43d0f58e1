/* A hash table of the names in use. Each remembers the last number that was put after it. */
#include "emit/names.h"

#include "emit/reserved.h"

#include <string.h>

enum { FIRST_CAPACITY = 64 };

struct name_entry {
    const char *name;
    uint32_t copies;
};

static struct name_entry *slot_of(const name_scope *scope, const char *name) {
    uint32_t hash = 2166136261U;
    for (const char *at = name; *at; at++)
        hash = (hash ^ (uint8_t)*at) * 16777619U;
    for (;; hash++) {
        struct name_entry *entry = &scope->entries[hash & (scope->capacity - 1)];
        if (!entry->name || strcmp(entry->name, name) == 0)
            return entry;
    }
}

static bool is_taken(const name_scope *scope, const char *name) {
    for (; scope; scope = scope->outer)
        if (scope->capacity && slot_of(scope, name)->name)
            return true;
    return false;
}

void names_reserve(name_scope *scope, const char *name) {
    if (2 * scope->count >= scope->capacity) {
        const name_scope old = *scope;
        scope->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
        scope->entries = ARENA_ARRAY(scope->memory, struct name_entry, scope->capacity);
        for (uint32_t i = 0; i < old.capacity; i++)
            if (old.entries[i].name)
                *slot_of(scope, old.entries[i].name) = old.entries[i];
    }
    struct name_entry *entry = slot_of(scope, name);
    if (!entry->name) {
        *entry = (struct name_entry){name, 1};
        scope->count++;
    }
}

/* An escaped name keeps its closing '_', without which M_PI_ would become the macro M_PI_2. */
static const char *numbered(name_scope *scope, const char *stem, uint32_t *last) {
    const bool escaped = stem && stem[strlen(stem) - 1] == '_';
    const char *name = NULL;
    do
        name = arena_format(scope->memory, "%s%s%u%s", stem ? stem : "t",
                            stem && !escaped ? "_" : "", ++*last, escaped ? "_" : "");
    while (is_taken(scope, name));
    names_reserve(scope, name);
    return name;
}

const char *names_claim(name_scope *scope, const char *wanted) {
    if (!wanted)
        return numbered(scope, NULL, &scope->temporaries);
    const bool is_mine = scope->capacity && slot_of(scope, wanted)->name;
    if (!is_mine && (reserved_in_generated_code(wanted) || reserved_by_convention(wanted)))
        wanted = reserved_escape(scope->memory, wanted);
    const bool taken = is_taken(scope, wanted);
    names_reserve(scope, wanted);
    if (!taken)
        return wanted;
    uint32_t copies = slot_of(scope, wanted)->copies;
    const char *name = numbered(scope, wanted, &copies);
    slot_of(scope, wanted)->copies = copies;
    return name;
}
