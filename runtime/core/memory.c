/* Small blocks come from the heap. Large ones are mapped, on huge pages where the system allows,
 * so that they cost no memory until the host touches them. Touching a fresh page takes longer than
 * many a kernel spends on it, so the mappings of temporaries are kept for the next ones. */
#include "core/memory.h"

#include "core/error.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#define LARGEST_BLOCK ((size_t)1 << 60)

#define LARGEST_ON_HEAP (HUGE_PAGE / 2)

/* From this size on, the system may take back the pages of a kept mapping when it needs them. */
#define SMALLEST_LENT ((size_t)32 << 20)
#define MOST_KEPT 8

/* Streams that all began on a huge page would contend for the same cache sets, element by element.
 * Each begins a page and four cache lines later than the one before. */
#define STAGGER ((size_t)4096 + (size_t)4 * CACHE_LINE)
#define STAGGER_COUNT 16U

static size_t round_up(size_t value, size_t step) {
    return (value + step - 1) / step * step;
}

/* ---- Kept mappings ---- */

/* Whoever finds these busy does without them. */
static memory_block kept[MOST_KEPT];
static atomic_flag kept_are_busy = ATOMIC_FLAG_INIT;

static void unmap(memory_block *block) {
    if (block->mapping != NULL) {
        munmap(block->mapping, block->mapping_size);
    }
    *block = (memory_block){0};
}

/* If none has the size, they all go: so they never add to the most that a program holds. */
static bool take_kept(memory_block *block, size_t size, bool may_reuse) {
    if (atomic_flag_test_and_set(&kept_are_busy)) {
        return false;
    }
    int found = may_reuse ? MOST_KEPT - 1 : -1;
    while (found >= 0 && kept[found].size != size) {
        found--;
    }
    if (found >= 0) {
        *block = kept[found];
        kept[found] = (memory_block){0};
    }
    for (int index = 0; found < 0 && index < MOST_KEPT; index++) {
        unmap(&kept[index]);
    }
    atomic_flag_clear(&kept_are_busy);
    return found >= 0;
}

static void keep(memory_block *block) {
#ifdef MADV_FREE
    if (block->size >= SMALLEST_LENT) {
        madvise(block->mapping, block->mapping_size, MADV_FREE);
    }
#endif
    if (atomic_flag_test_and_set(&kept_are_busy)) {
        return;
    }
    for (int index = 0; index < MOST_KEPT && block->mapping != NULL; index++) {
        if (kept[index].mapping == NULL) {
            kept[index] = *block;
            *block = (memory_block){0};
        }
    }
    atomic_flag_clear(&kept_are_busy);
}

/* ---- Blocks ---- */

size_t memory_next_stagger(void) {
    static atomic_uint turn;
    return atomic_fetch_add(&turn, 1) % STAGGER_COUNT * STAGGER;
}

static void map_block(memory_block *block, size_t size) {
    const size_t offset = memory_next_stagger();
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
    *block = (memory_block){start + offset, size, mapping, mapping_size, false};
}

static sk_status allocate(memory_block *block, size_t count, size_t size, bool is_temporary) {
    *block = (memory_block){0};
    size_t total = 0;
    if (__builtin_mul_overflow(count, size, &total) || total > LARGEST_BLOCK) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory for %zu elements of %zu bytes", count,
                         size);
    }
    if (total > LARGEST_ON_HEAP) {
        if (!take_kept(block, total, is_temporary)) {
            map_block(block, total);
        }
        block->is_temporary = is_temporary;
    } else {
        block->size = total;
        block->data = aligned_alloc(CACHE_LINE, total ? round_up(total, CACHE_LINE) : CACHE_LINE);
    }
    return block->data ? SK_OK : ERROR_SET(SK_ERROR_MEMORY, "out of memory for %zu bytes", total);
}

sk_status memory_allocate(memory_block *block, size_t count, size_t size) {
    return allocate(block, count, size, true);
}

sk_status memory_allocate_zeroed(memory_block *block, size_t count, size_t size) {
    ERROR_TRY(allocate(block, count, size, false));
    if (block->mapping == NULL) {
        memset(block->data, 0, block->size);
    }
    return SK_OK;
}

void memory_release(memory_block *block) {
    if (block->mapping == NULL) {
        free(block->data);
    } else if (block->is_temporary) {
        keep(block);
    }
    unmap(block);
}
