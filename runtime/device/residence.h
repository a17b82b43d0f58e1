/* Moves the contents of owned streams between the host and the devices. */
#ifndef STREAMRT_DEVICE_RESIDENCE_H
#define STREAMRT_DEVICE_RESIDENCE_H

#include "core/stream.h"

/* These take the devices' lock themselves. */

/* The device on which the storage has a buffer, if that device still works. */
struct device *residence_device(const storage *owned);

/* Replace all the contents, on the given device. */
sk_status residence_upload(storage *owned, struct device *owner, const void *from);
sk_status residence_fill(storage *owned, struct device *owner, const void *value, size_t size);

/* Each of these three waits for the storage's device, and reports a late failure after it has done
 * its work: to make the host's copy current, to copy the contents out, and to free the buffer. */
sk_status residence_fetch(storage *owned);
sk_status residence_download(storage *owned, void *to);
sk_status residence_release(storage *owned);

/* These need the lock. */

/* Gives the storage a buffer on the device, with the current contents if they are needed. */
sk_status residence_bring(storage *owned, struct device *owner, bool needs_contents);

/* Records that the buffer alone is current, once a write to it has been queued. */
static inline void residence_wrote(storage *owned, uint64_t channels) {
    owned->channels = channels;
    atomic_store_explicit(&owned->state, STORAGE_ON_DEVICE, memory_order_release);
}

#endif
