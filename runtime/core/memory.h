/* Host memory for owned streams and for the scratch of a launch. */
#ifndef STREAMRT_CORE_MEMORY_H
#define STREAMRT_CORE_MEMORY_H

#include <streamrt.h>

#define CACHE_LINE 64
#define HUGE_PAGE ((size_t)2 << 20)

/* A zeroed block holds nothing, and may be released. */
typedef struct memory_block {
    void *data; /* aligned to a cache line */
    size_t size;
    void *mapping;
    size_t mapping_size;
    bool is_temporary; /* it did not start as zeros */
} memory_block;

/* Both take room for `count` elements of `size` bytes. */
sk_status memory_allocate(memory_block *block, size_t count, size_t size);
sk_status memory_allocate_zeroed(memory_block *block, size_t count, size_t size);

/* How far past the start of a huge page the next large block should begin. */
size_t memory_next_stagger(void);

void memory_release(memory_block *block);

#endif
