/* The runtime's own device code, which is compiled when it is first needed. Needs the lock. */
#ifndef STREAMRT_DEVICE_HELPERS_H
#define STREAMRT_DEVICE_HELPERS_H

#include "core/stream.h"
#include "device/device.h"

/* helpers.cl has the same numbers. */
typedef enum helpers_motion {
    HELPERS_GATHER,  /* from the stream to the packed array */
    HELPERS_SCATTER, /* the other way */
    HELPERS_FILL,    /* likewise, but the array has one element */
    HELPERS_NUMBER   /* what a gather from a grid becomes */
} helpers_motion;

/* Queues a copy between a packed array and a stream that is a grid or has a buffer here. */
sk_status helpers_move(device *owner, helpers_motion motion, const sk_stream *stream,
                       device_place packed);

/* Compiles what the next needs. */
sk_status helpers_prepare_cells(device *owner);

/* Queues the folding of the scalars that lie so many bytes `within` packed cells, into a packed
 * result. Both have elements of `size` bytes, unless the result has only one. */
sk_status helpers_fold_cells(device *owner, const sk_fold *fold, size_t size, size_t within,
                             const sk_array *cells, const sk_array *result);

#endif
