/* The memory of a distributed stream.
 *
 * Every rank has addresses for the whole, so views, overlap and subscripts need no special cases,
 * and a halo arrives next to the rank's own rows. Only rows that were opened can be written, and
 * only those take memory. The rest read as zeros, which vector code may do for idle lanes. */
#ifndef STREAMRT_SPREAD_MEMORY_H
#define STREAMRT_SPREAD_MEMORY_H

#include "core/distributed.h"
#include "spread/ranks.h"

#define SPREAD_MOST_OPENINGS 4

/* From `lo` up to, and not including, `hi`. */
typedef struct span {
    int64_t lo;
    int64_t hi;
} span;

typedef struct spread {
    sk_ranks *ranks;
    int64_t rows; /* along the slowest dimension; they are split evenly */
    int64_t row_bytes;
    char *data;
    char *mapping;
    size_t mapping_size;
    span openings[SPREAD_MOST_OPENINGS]; /* in bytes from `data` */
    storage *local;                      /* the stretch that a device gets a buffer for */
    bool is_collected;                   /* all rows here are current */
    bool is_temporary;
} spread;

/* As stream_own. It needs no other rank. */
sk_status spread_own(sk_stream *stream, sk_ranks *ranks, sk_type type, sk_shape shape,
                     bool is_zeroed);

/* Gives memory to some of the addresses, and if a device is to use them, a place in its buffer. */
sk_status spread_open(spread *self, overlap_span addresses, bool for_device);

/* Gives a shared stream a storage of its own. */
sk_status spread_unshare(sk_stream *stream);

void spread_release(spread *self);
void spread_free_spares(sk_ranks *ranks);

#endif
