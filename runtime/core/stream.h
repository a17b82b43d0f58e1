/* A stream is a layout over memory that is either the caller's or a storage of the runtime's. */
#ifndef STREAMRT_CORE_STREAM_H
#define STREAMRT_CORE_STREAM_H

#include "core/memory.h"
#include "core/overlap.h"

#include <stdatomic.h>
#include <streamrt/module.h>

/* Which copies of a storage hold its current contents. */
enum storage_state {
    STORAGE_ON_HOST = 1 << 0,
    STORAGE_ON_DEVICE = 1 << 1,
    STORAGE_ALL_ZERO = 1 << 2 /* never written, so a device needs no transfer */
};

/* The host block exists from the start, so that every stream has addresses by which overlap is
 * judged, wherever its contents are. */
typedef struct storage {
    memory_block host;
    atomic_uint state;     /* of storage_state */
    struct device *device; /* holds `buffer`, or is null; from here on under the devices' lock */
    void *buffer;
    uint64_t channels; /* in which the launches behind the contents record their faults */
} storage;

struct sk_stream {
    sk_type type;
    int rank;
    bool packed;
    bool overlaps_itself;
    int64_t count;
    sk_array layout;   /* in host memory */
    overlap_span span; /* meets no other if the stream is empty */
    storage *storage;  /* null if the memory is the caller's */
};

/* Makes a stream's host memory current. It may report a late failure. */
sk_status stream_read_on_host(const sk_stream *stream);

/* Records that the host's memory alone is current, once it has been written. */
static inline void stream_wrote_on_host(const sk_stream *stream) {
    if (stream->storage != NULL) {
        atomic_store_explicit(&stream->storage->state, STORAGE_ON_HOST, memory_order_release);
    }
}

/* Such as "float4" or "a struct of 24 bytes". */
typedef struct stream_type_text {
    char text[48];
} stream_type_text;
stream_type_text stream_describe_type(sk_type type);

#endif
