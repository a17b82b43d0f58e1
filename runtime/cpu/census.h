/* Counts into a few scalars without a load and a store for each update, with AVX-512. */
#ifndef STREAMRT_CPU_CENSUS_H
#define STREAMRT_CPU_CENSUS_H

#include <streamrt/module.h>

#define CENSUS_LISTS 4
#define CENSUS_LIST_SCALARS 64
#define CENSUS_BLOCK 4096

/* Each list holds the offsets, as bytes, that are still to be counted into 64 of the scalars. */
typedef struct census {
    _Alignas(64) uint8_t lists[CENSUS_LISTS][CENSUS_BLOCK + 2 * SK_QUEUE_LENGTH];
    size_t lengths[CENSUS_LISTS];
    uint32_t scalars;
    uint64_t totals[CENSUS_LISTS * CENSUS_LIST_SCALARS];
} census;

/* Whether a machine that has the target avx512 can count into so many scalars. */
bool census_can_take(int64_t scalars);

void census_start(census *self, int64_t scalars);

/* Makes the census drain a queue that counts. */
void census_attach(census *self, sk_queue *queue);

/* Adds what has been drained to integers of `size` bytes. */
void census_finish(census *self, void *array, int64_t size);

#endif
