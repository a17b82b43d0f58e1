/* The table of spellings, and tokens as text. */
#include "syntax/token.h"

#include "base/text.h"

enum { FIRST_BUCKET_COUNT = 1024, LONGEST_RANGE_TEXT = 120 };

/* FNV-1a. */
static symbol **bucket_of(const symbol_table *table, const char *bytes, size_t length) {
    uint32_t hash = 2166136261U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)bytes[i]) * 16777619U;
    return &table->buckets[hash & (table->bucket_count - 1)];
}

static void insert(symbol_table *table, symbol *entry) {
    symbol **bucket = bucket_of(table, entry->text, entry->length);
    entry->next = *bucket;
    *bucket = entry;
}

static void grow(symbol_table *table) {
    const symbol_table old = *table;
    table->bucket_count = old.bucket_count ? 4 * old.bucket_count : FIRST_BUCKET_COUNT;
    table->buckets = ARENA_ARRAY(table->memory, symbol *, table->bucket_count);
    for (uint32_t i = 0; i < old.bucket_count; i++) {
        for (symbol *entry = old.buckets[i], *next = NULL; entry; entry = next) {
            next = entry->next;
            insert(table, entry);
        }
    }
}

symbol *symbol_intern(symbol_table *table, const char *bytes, size_t length) {
    if (table->count == table->bucket_count)
        grow(table);
    for (symbol *entry = *bucket_of(table, bytes, length); entry; entry = entry->next)
        if (entry->length == length && memcmp(entry->text, bytes, length) == 0)
            return entry;
    symbol *entry = ARENA_NEW(table->memory, symbol);
    entry->text = arena_string(table->memory, bytes, length);
    entry->length = (uint32_t)length;
    insert(table, entry);
    table->count++;
    return entry;
}

bool token_is_any(const token *t, const char *strings) {
    while (*strings) {
        const size_t length = strcspn(strings, " ");
        if (length == t->symbol->length && memcmp(strings, token_text(t), length) == 0)
            return true;
        strings += length + (strings[length] ? 1 : 0);
    }
    return false;
}

const char *token_range_text(arena *memory, token_range range) {
    text line = {.owner = memory};
    for (const token *t = range.first; t <= range.last; t++) {
        if (line.length > 0 && line.length + t->symbol->length > LONGEST_RANGE_TEXT) {
            text_put(&line, " ...");
            break;
        }
        text_put(&line, t->spaced && t != range.first ? " " : "");
        text_put(&line, token_text(t));
    }
    return text_string(&line);
}
