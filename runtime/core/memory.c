/* Small blocks come from the heap. Large ones are mapped, on huge pages where the system allows,
 * so that they cost no memory until the host touches them. */
#include "core/memory.h"

#include "core/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_BLOCK ((size_t)1 << 60)

/* Up to here the heap hands back pages that are already there, which suits repeated launches. */
#define LARGEST_HEAP_SCRATCH ((size_t)32 << 20)

/* Streams that all began on a huge page would contend for the same cache sets, element by element.
 * Each begins a page and four cache lines later than the one before. */
#define STAGGER ((size_t)4096 + (size_t)4 * CACHE_LINE)
#define STAGGER_COUNT 16U

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

static void map_block(memory_block *block, size_t size) {
    static atomic_uint turn;
    const size_t offset = atomic_fetch_add(&turn, 1) % STAGGER_COUNT * STAGGER;
    const size_t mapping_size = round_up(offset + size, HUGE_PAGE) + HUGE_PAGE;
    char *const mapping =
        mmap(NULL, mapping_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapping == MAP_FAILED) {
        return;
    }
    char *const start = mapping + (round_up((uintptr_t)mapping, HUGE_PAGE) - (uintptr_t)mapping);
#ifdef MADV_HUGEPAGE
    madvise(start, offset + size, MADV_HUGEPAGE);
#endif
    *block = (memory_block){start + offset, size, mapping, mapping_size};
}

static sk_status allocate(memory_block *block, size_t count, size_t size, size_t largest_on_heap) {
    *block = (memory_block){0};
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > LARGEST_BLOCK) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory for %zu elements of %zu bytes", count,
                         size);
    }
    if (total > largest_on_heap) {
        map_block(block, total);
    } else {
        block->size = total;
        block->data = aligned_alloc(CACHE_LINE, total ? round_up(total, CACHE_LINE) : CACHE_LINE);
    }
    return block->data ? SK_OK : ERROR_SET(SK_ERROR_MEMORY, "out of memory for %zu bytes", total);
}

sk_status memory_allocate(memory_block *block, size_t count, size_t size) {
    return allocate(block, count, size, LARGEST_HEAP_SCRATCH);
}

sk_status memory_allocate_zeroed(memory_block *block, size_t count, size_t size) {
    ERROR_TRY(allocate(block, count, size, HUGE_PAGE / 2));
    if (block->mapping == NULL) {
        memset(block->data, 0, block->size);
    }
    return SK_OK;
}

void memory_release(memory_block *block) {
    if (block->mapping != NULL) {
        munmap(block->mapping, block->mapping_size);
    } else {
        free(block->data);
    }
    *block = (memory_block){0};
}
