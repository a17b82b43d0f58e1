/* The linker sends the static library's allocations here. */
#include "allocations.h"

#include <stdbool.h>
#include <stddef.h>
#include <sys/mman.h>

_Atomic int allocation_count;
int failing_allocation = -1;

static bool next_fails(void) {
    return allocation_count++ == failing_allocation;
}

#define WRAP(name, failure, parameters, arguments)                                                 \
    void *__real_##name parameters;                                                                \
    void *__wrap_##name parameters;                                                                \
    void *__wrap_##name parameters {                                                               \
        return next_fails() ? failure : __real_##name arguments;                                   \
    }
WRAP(malloc, NULL, (size_t size), (size))
WRAP(calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(aligned_alloc, NULL, (size_t alignment, size_t size), (alignment, size))
WRAP(mmap, MAP_FAILED, (void *at, size_t size, int access, int flags, int file, off_t offset),
     (at, size, access, flags, file, offset))
