/* Launches of SK_LAYOUT_ORDERED. All here needs the devices' lock. */
#ifndef STREAMRT_DEVICE_TILES_H
#define STREAMRT_DEVICE_TILES_H

#include "device/device.h"

/* Queues a grid, with the inputs that the launch now has. */
typedef sk_status tiles_queue(void *state, const sk_device_entry *entry,
                              const device_function *function, const device_grid *grid);

typedef struct tiles {
    launch *call;
    device *owner;
    tiles_queue *queue;
    void *state;
    uint64_t channels; /* of the faults that would spoil the results */
    void *board;
    transfer_mailbox *mailbox; /* set where it holds the results */
} tiles;

/* Queues all of a launch whose other arrays are in place. */
sk_status tiles_run(tiles *work);

/* Whether the caller's memory awaits results or counts, and once they are made, brings them there.
 */
bool tiles_need_host(const launch *call);
sk_status tiles_deliver(const tiles *work);

#endif
