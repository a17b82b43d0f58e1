/* Sizes, lines and scratch. */
#include "cpu/cache.h"

#include "core/integer.h"
#include "core/layout.h"

#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>

#define LONGEST_PREFETCH 4096

/* A virtual machine may report the sum of caches that no one core can use. */
#define SMALLEST_LAST_CACHE ((int64_t)4 << 20)
#define LARGEST_LAST_CACHE ((int64_t)32 << 20)
#define USUAL_NEAR_CACHE ((int64_t)512 << 10)

int64_t cache_last_size(void) {
    static atomic_int_fast64_t known;
    int64_t size = atomic_load_explicit(&known, memory_order_relaxed);
    if (size == 0) {
#ifdef _SC_LEVEL3_CACHE_SIZE
        size = sysconf(_SC_LEVEL3_CACHE_SIZE);
#endif
        size = size < SMALLEST_LAST_CACHE || size > LARGEST_LAST_CACHE ? LARGEST_LAST_CACHE : size;
        atomic_store_explicit(&known, size, memory_order_relaxed);
    }
    return size;
}

int64_t cache_near_size(void) {
    static atomic_int_fast64_t known;
    int64_t size = atomic_load_explicit(&known, memory_order_relaxed);
    if (size == 0) {
#ifdef _SC_LEVEL2_CACHE_SIZE
        size = sysconf(_SC_LEVEL2_CACHE_SIZE);
#endif
        size = size <= 0 ? USUAL_NEAR_CACHE
                         : integer_clamp(size, USUAL_NEAR_CACHE / 2, 4 * USUAL_NEAR_CACHE);
        atomic_store_explicit(&known, size, memory_order_relaxed);
    }
    return size;
}

/* An output that is also an input is in the cache by the time it is written. */
bool cache_is_exceeded(const launch *call) {
    int64_t bytes = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_stream *const stream = call->operands[param].stream;
        bytes += stream ? (int64_t)stream->count * (int64_t)sk_type_size(stream->type) : 0;
    }
    return bytes >= cache_last_size() && !launch_writes_an_input(call);
}

/* How far past the start of a line the rows are at a column, or -1 if they differ. */
static int64_t line_offset(const launch *call, const sk_array *array, int64_t column) {
    for (int dimension = 1; dimension < 4; dimension++) {
        if (call->extent[dimension] > 1 && array->stride[dimension] % CACHE_LINE != 0) {
            return -1;
        }
    }
    return (int64_t)(((uintptr_t)array->data + (uintptr_t)(column * array->stride[0])) %
                     CACHE_LINE);
}

int64_t cache_next_aligned(const launch *call, int64_t column) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (!launch_role_is_output(call->kernel->params[param].role)) {
            continue;
        }
        const sk_array *const array = &call->arrays[param];
        const int64_t offset = line_offset(call, array, column);
        for (int64_t skip = 0; offset >= 0 && skip < CACHE_LINE; skip++) {
            if ((offset + skip * array->stride[0]) % CACHE_LINE == 0) {
                return column + skip;
            }
        }
        break;
    }
    return column;
}

bool cache_rows_aligned(const launch *call, int64_t column) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->kernel->params[param].role == SK_ROLE_OUT &&
            line_offset(call, &call->arrays[param], column) != 0) {
            return false;
        }
    }
    return true;
}

void cache_finish_streaming(void) {
#if defined(__x86_64__)
    __builtin_ia32_sfence();
#endif
}

void cache_prefetch(const void *address, size_t distance, size_t bytes) {
    for (size_t at = 0; at < bytes && at < LONGEST_PREFETCH; at += CACHE_LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): C forbids a pointer this far past an array. */
        __builtin_prefetch((const void *)((uintptr_t)address + distance + at));
    }
}

static pthread_key_t scratch_key;
static bool has_scratch_key;

static void make_scratch_key(void) {
    has_scratch_key = pthread_key_create(&scratch_key, free) == 0;
}

void *cache_scratch(size_t bytes) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local size_t held;
    pthread_once(&once, make_scratch_key);
    if (!has_scratch_key) {
        return NULL;
    }
    void *const old = pthread_getspecific(scratch_key);
    if (old != NULL && held >= bytes) {
        return old;
    }
    const size_t size = (bytes + CACHE_LINE - 1) / CACHE_LINE * CACHE_LINE;
    void *const scratch = aligned_alloc(CACHE_LINE, size);
    if (scratch == NULL || pthread_setspecific(scratch_key, scratch) != 0) {
        free(scratch);
        return NULL;
    }
    free(old);
    held = size;
    return scratch;
}
