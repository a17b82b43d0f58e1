/* Passes the wrapped streams of a large launch through the device a grid at a time. While one chunk
 * is computed, the next goes up and the last comes down, and the device never holds more than a
 * few. All here needs the devices' lock. */
#ifndef STREAMRT_DEVICE_CHUNKS_H
#define STREAMRT_DEVICE_CHUNKS_H

#include "device/device.h"
#include "device/grid.h"

#define CHUNKS_IN_FLIGHT 3

typedef struct chunks {
    launch *call;
    device *owner;
    int64_t extent[4]; /* of the largest chunk, which gives each its strides */
    size_t size;       /* of a chunk of all the streams, in a slot as in a buffer */
    void *buffers[CHUNKS_IN_FLIGHT];
    sk_box boxes[CHUNKS_IN_FLIGHT];
    int64_t sent;
    int64_t delivered;
} chunks;

/* Sets `chunked` in each operand. Returns whether any is. */
bool chunks_select(launch *call, const device *owner);

/* Shrinks the plan's grids to chunks, and gets all the memory that they need. */
sk_status chunks_begin(chunks *all, launch *call, device *owner, grid_plan *plan);

/* For each grid in turn: queue the upload, point the arrays at it, launch, and queue the
 * download. */
sk_status chunks_send(chunks *all, const sk_box *box);
sk_status chunks_attach(chunks *all);
sk_status chunks_receive(chunks *all);

/* Delivers the last chunks if `status` is SK_OK, and in any case leaves the queues empty. */
sk_status chunks_end(chunks *all, sk_status status);

#endif
