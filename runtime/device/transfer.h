/* Moves elements between the host's memory and a device, where they lie packed. Transfers go
 * through a ring of pinned slots, which several threads fill or empty while the bus moves another.
 * All here needs the devices' lock. */
#ifndef STREAMRT_DEVICE_TRANSFER_H
#define STREAMRT_DEVICE_TRANSFER_H

#include "core/route.h"
#include "device/faults.h"
#include "drivers/backend.h"

/* The bus fills a slot far more slowly while the cores still hold what they last read from it. */
#define TRANSFER_SLOT_COUNT 8

typedef struct transfer_slot {
    device_pinned pinned;
    memory_block unpinned; /* stands in where the system pins no more memory */
    size_t size;
    void *event;
    bool is_busy;
} transfer_slot;

#define TRANSFER_MAILBOX_CELLS 16384

/* Host memory that kernels write to themselves, which spares a copy and its wait. */
typedef struct transfer_mailbox {
    uint32_t alarms[FAULTS_CHANNEL_COUNT]; /* set by a kernel that records a fault */
    sk_cell partials[TRANSFER_MAILBOX_CELLS];
} transfer_mailbox;

struct device;

/* Gives null where the device cannot have one. */
transfer_mailbox *transfer_find_mailbox(struct device *owner);

/* Both are done with the host's memory when they return. */
sk_status transfer_write(struct device *owner, device_place to, const route *from);
sk_status transfer_read(struct device *owner, device_place from, const route *to);

/* For use while a launch's chunks hold the slots. */
sk_status transfer_read_without_slots(struct device *owner, device_place from, const route *to);

/* Waits until the device is done with slot `turn`, modulo their number, and gives its memory, of
 * `size` bytes or more. A slot keeps its contents unless it has to grow. */
sk_status transfer_claim_slot(struct device *owner, int64_t turn, size_t size, char **data);

/* Records that the work which a queue now holds uses the slot. */
sk_status transfer_engage_slot(struct device *owner, int64_t turn, device_queue queue);

#endif
