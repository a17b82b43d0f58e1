/* Memory that is given out piece by piece and released all at once. */
#ifndef STREAMCC_BASE_ARENA_H
#define STREAMCC_BASE_ARENA_H

#include <stdarg.h>
#include <stddef.h>

/* All zeros is an empty arena. */
typedef struct arena {
    struct arena_block *blocks;
    char *next;
    size_t left;
    size_t total;
} arena;

/* Zeroed and aligned for any type. Never null: see base/rescue.h. */
void *arena_alloc(arena *owner, size_t count, size_t size);
void *arena_alloc_unset(arena *owner, size_t count, size_t size); /* the same, but not zeroed */
void *arena_copy(arena *owner, const void *items, size_t count, size_t size);
char *arena_string(arena *owner, const char *text, size_t length);
char *arena_format(arena *owner, const char *format, ...) __attribute__((format(printf, 2, 3)));
char *arena_vformat(arena *owner, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));
void arena_release(arena *owner);

/* Returns `items`, or a copy with more room if `count` of them fill it. For ARENA_PUSH. */
void *arena_grow(arena *owner, void *items, size_t count, size_t size);

#define ARENA_NEW(owner, type) ((type *)arena_alloc((owner), 1, sizeof(type)))
#define ARENA_ARRAY(owner, type, count) ((type *)arena_alloc((owner), (count), sizeof(type)))

/* Appends to an array that started null and has only ever grown this way. */
#define ARENA_PUSH(owner, items, count, item)                                                      \
    ((items) = arena_grow((owner), (void *)(items), (count), sizeof(__typeof__(*(items)))),        \
     (items)[(count)] = (item), (void)(count)++)

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

#endif
