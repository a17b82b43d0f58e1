/* Moves the contents of storages between the host and the devices. */
#ifndef STREAMRT_DEVICE_RESIDENCE_H
#define STREAMRT_DEVICE_RESIDENCE_H

#include "core/stream.h"
#include "drivers/backend.h"

/* These take the devices' lock themselves. */

/* The device on which the storage has a buffer, if that device still works. */
struct device *residence_device(const storage *owned);

/* Both write the elements of a stream that has a storage, on the given device. One of `to` and
 * `from` is packed, they lie apart, and `from` is not anchored on another device. */
sk_status residence_store(const sk_stream *to, const sk_stream *from, struct device *owner);
sk_status residence_fill(const sk_stream *to, const void *value, struct device *owner);

/* Copies out a stream whose buffer is current. */
sk_status residence_download(const sk_stream *from, const route *to);

/* Both wait for the storage's device and report a late failure, the second after it has made the
 * host's copy current. */
sk_status residence_settle(storage *owned);
sk_status residence_fetch(storage *owned);

/* Moves a foreign storage to a host block that holds its old one. What is new comes from there. */
sk_status residence_widen(storage *owned, char *data, size_t size);

/* These need the lock. */

/* Records the device that holds the storage's buffer. */
void residence_entrust(storage *owned, struct device *owner);

/* Gives the storage a buffer on the device, with the current contents if they are needed. */
sk_status residence_bring(storage *owned, struct device *owner, bool needs_contents);

/* Where a stream's first element lies, if it is not indirect. */
static inline device_place residence_place(const sk_stream *stream) {
    const storage *const owned = stream->storage;
    return (device_place){owned->buffer, (char *)stream->layout.data - (char *)owned->host.data};
}

/* Records that the buffer alone is current, once a write to the stream has been queued. `channels`
 * are those of the faults that would spoil what was written. */
static inline void residence_wrote(const sk_stream *stream, uint64_t channels) {
    storage *const owned = stream->storage;
    owned->channels = stream->is_whole ? channels : owned->channels | channels;
    atomic_store_explicit(&owned->state, STORAGE_ON_DEVICE, memory_order_release);
}

#endif
