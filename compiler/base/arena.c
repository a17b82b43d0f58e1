/* A bump allocator over blocks that grow with the arena. */
#include "base/arena.h"

#include "base/rescue.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { SMALLEST_BLOCK = 16 << 10, LARGEST_BLOCK = 1 << 20, FIRST_CAPACITY = 4 };

struct arena_block {
    struct arena_block *previous;
    max_align_t bytes[];
};

static void add_block(arena *owner, size_t needed) {
    size_t size = owner->total < SMALLEST_BLOCK ? SMALLEST_BLOCK : owner->total;
    size = size > LARGEST_BLOCK ? LARGEST_BLOCK : size;
    size = size < needed ? needed : size;
    struct arena_block *block = rescue_malloc(sizeof *block + size);
    block->previous = owner->blocks;
    owner->blocks = block;
    owner->next = (char *)block->bytes;
    owner->left = size;
    owner->total += size;
}

void *arena_alloc_unset(arena *owner, size_t count, size_t size) {
    size_t bytes = 0;
    if (__builtin_mul_overflow(count, size, &bytes) || bytes > SIZE_MAX / 2)
        bytes = SIZE_MAX / 2; /* which no block can hold */
    bytes = (bytes + alignof(max_align_t) - 1) & ~(alignof(max_align_t) - 1);
    if (!owner->next || bytes > owner->left)
        add_block(owner, bytes);
    char *result = owner->next;
    owner->next += bytes;
    owner->left -= bytes;
    return result;
}

void *arena_alloc(arena *owner, size_t count, size_t size) {
    void *result = arena_alloc_unset(owner, count, size);
    return memset(result, 0, count * size);
}

void *arena_copy(arena *owner, const void *items, size_t count, size_t size) {
    void *copy = arena_alloc(owner, count, size);
    return count ? memcpy(copy, items, count * size) : copy;
}

char *arena_string(arena *owner, const char *text, size_t length) {
    return memcpy(arena_alloc(owner, length + 1, 1), text, length);
}

char *arena_vformat(arena *owner, const char *format, va_list args) {
    char brief[256];
    va_list again;
    va_copy(again, args);
    const int written = vsnprintf(brief, sizeof brief, format, args);
    const size_t length = written < 0 ? 0 : (size_t)written;
    char *result = arena_alloc(owner, length + 1, 1);
    if (length < sizeof brief)
        memcpy(result, brief, length);
    else
        vsnprintf(result, length + 1, format, again);
    va_end(again);
    return result;
}

char *arena_format(arena *owner, const char *format, ...) {
    va_list args;
    va_start(args, format);
    char *result = arena_vformat(owner, format, args);
    va_end(args);
    return result;
}

/* The capacity is not stored: it is the count rounded up to a power of two. */
void *arena_grow(arena *owner, void *items, size_t count, size_t size) {
    if (count == 0)
        return items ? items : arena_alloc(owner, FIRST_CAPACITY, size);
    if (count < FIRST_CAPACITY || (count & (count - 1)) != 0)
        return items;
    return memcpy(arena_alloc(owner, 2 * count, size), items, count * size);
}

void arena_release(arena *owner) {
    struct arena_block *block = owner->blocks;
    *owner = (arena){0};
    while (block) {
        struct arena_block *previous = block->previous;
        rescue_free(block);
        block = previous;
    }
}
