/* The memory behind owned streams, their views, and streams over device memory. */
#ifndef STREAMRT_CORE_STORAGE_H
#define STREAMRT_CORE_STORAGE_H

#include "core/memory.h"

#include <stdatomic.h>

/* Which copies of a storage hold its current contents. */
enum storage_state {
    STORAGE_ON_HOST = 1 << 0,
    STORAGE_ON_DEVICE = 1 << 1,
    STORAGE_ALL_ZERO = 1 << 2 /* never written, so a device needs no transfer */
};

struct storage;

/* What a storage's buffer needs: see device/residence.h. */
typedef struct storage_keeper {
    sk_status (*settle)(struct storage *owned);
    sk_status (*fetch)(struct storage *owned);
    void (*release)(struct storage *owned);
} storage_keeper;

/* The host block exists from the start, so that every stream has addresses by which overlap is
 * judged, wherever its contents are. A storage that has views is the value of one stream at most.
 */
typedef struct storage {
    memory_block host;
    atomic_uint state;       /* of storage_state */
    atomic_size_t values;    /* the streams that hold it and are not views */
    atomic_size_t holders;   /* all streams that hold it */
    atomic_bool is_anchored; /* the caller knows the buffer's address, so the contents stay in it */
    bool is_foreign;         /* the buffer is the caller's, and `host` only repeats its address */
    struct spread *spread;   /* set if ranks share it, and then `host` is that one's addresses */

    /* These change under the devices' lock. */
    _Atomic(struct device *) device;        /* holds `buffer`, or is null */
    _Atomic(const storage_keeper *) keeper; /* null until a device first does */
    void *buffer;
    uint64_t channels; /* in which the launches behind the contents record their faults */
    struct storage *next_anchored;
} storage;

/* Gives a storage that has no memory yet, and no holder. */
sk_status storage_make(storage **made);

void storage_hold(storage *held, bool as_view);

/* The last holder frees the storage. Nothing waits for the device. */
void storage_let_go(storage *held, bool as_view);

#endif
