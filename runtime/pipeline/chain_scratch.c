/* A tile's scratch stands for a whole array, and vector code may read any element of an array that
 * it has no use for. So there is address space for all of them, which reads as zeros. One mapping
 * is kept between chains, since touching fresh pages would cost more than a small chain. */
#include "pipeline/chain.h"

#include <stdatomic.h>
#include <sys/mman.h>

static chain_scratch kept;
static atomic_flag kept_is_busy = ATOMIC_FLAG_INIT;

/* Exchanges a mapping with the one that is kept, unless another thread is doing that. */
static void trade(chain_scratch *mapping) {
    if (atomic_flag_test_and_set(&kept_is_busy)) {
        return;
    }
    const chain_scratch old = kept;
    kept = *mapping;
    *mapping = old;
    atomic_flag_clear(&kept_is_busy);
}

static void unmap(chain_scratch *mapping) {
    if (mapping->start != NULL) {
        munmap(mapping->start, mapping->size);
    }
    *mapping = (chain_scratch){0};
}

bool chain_scratch_take(chain_scratch *taken, size_t size) {
    *taken = (chain_scratch){0};
    trade(taken);
    if (taken->size == size) {
        return true;
    }
    unmap(taken);
    char *const start = mmap(NULL, size, PROT_READ | PROT_WRITE,
                             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (start == MAP_FAILED) {
        return false;
    }
#ifdef MADV_NOHUGEPAGE
    madvise(start, size, MADV_NOHUGEPAGE);
#endif
    *taken = (chain_scratch){start, size};
    return true;
}

void chain_scratch_give_back(chain_scratch *taken) {
    trade(taken);
    unmap(taken);
}
