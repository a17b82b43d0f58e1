/* What the CPU's caches ask of a launch: aligned stores, stores past them, and scratch. */
#ifndef STREAMRT_CPU_CACHE_H
#define STREAMRT_CPU_CACHE_H

#include "core/launch.h"

/* The bytes of the last cache that one core can count on. */
int64_t cache_last_size(void);

/* The bytes of the largest cache that a core has to itself, and of the last. */
int64_t cache_near_size(void);
int64_t cache_last_size(void);

/* Whether the launch's outputs would leave the last cache before anything could read them. */
bool cache_is_exceeded(const launch *call);

/* The first column from `column` on where every row of the first output starts a cache line, or
 * `column` if there is none. */
int64_t cache_next_aligned(const launch *call, int64_t column);

/* Whether every row of every output starts a cache line at this column. */
bool cache_rows_aligned(const launch *call, int64_t column);

/* Orders the stores that went past the cache before any that follow. */
void cache_finish_streaming(void);

/* The calling thread's scratch, aligned to a cache line, or null if there is no memory for it. It
 * lasts until the next request, and is freed when the thread ends. */
void *cache_scratch(size_t bytes);

/* Asks for the start of so many bytes at a distance from an address. They need not exist. */
void cache_prefetch(const void *address, size_t distance, size_t bytes);

#endif
