/* A stream is a route into memory that is either the caller's or a storage of the runtime's. */
#ifndef STREAMRT_CORE_STREAM_H
#define STREAMRT_CORE_STREAM_H

#include "core/overlap.h"
#include "core/route.h"
#include "core/storage.h"

struct sk_stream {
    sk_type type;
    int rank;
    bool packed;
    bool overlaps_itself;
    bool is_indirect;  /* no strides describe it, so `layout` has only its extents */
    bool is_read_only; /* it is resized, or a grid, or a view of either */
    bool is_view;
    bool is_whole; /* it has every byte of its storage */
    int64_t count;
    sk_array layout;   /* in host memory */
    overlap_span span; /* meets no other if the stream takes no memory */
    storage *storage;  /* null if the memory is the host's and the caller's, or if there is none */
    route way;         /* the stream owns the legs after the first */
};

/* Each fills in a stream, which holds nothing after a failure. A temporary is an owned stream whose
 * contents are unspecified. */
sk_status stream_wrap(sk_stream *stream, sk_type type, sk_shape shape,
                      const ptrdiff_t *byte_strides, void *data);
sk_status stream_own(sk_stream *stream, sk_type type, sk_shape shape, bool is_zeroed);
sk_status stream_make_temporary(sk_stream *stream, const sk_stream *like);

/* An outline has a type and a shape, and no memory. */
sk_status stream_outline(sk_stream *stream, sk_type type, sk_shape shape);

/* Gives an owned stream the type and shape of an outline of as many bytes. */
void stream_recast(sk_stream *stream, const sk_stream *outline);

/* Sets all that follows from the route and the storage. */
void stream_derive(sk_stream *stream);

/* Lets go of what a stream holds, without waiting for it. */
void stream_discard(sk_stream *stream);

/* Gives the caller a stream that was built with the given outcome, or reports why not. */
sk_stream *stream_hand_over(const char *function, sk_status status, sk_stream *built);

static inline bool stream_is_grid(const sk_stream *stream) {
    return stream->is_indirect && stream->way.base == NULL;
}

/* Whether another stream has the same storage as its own value, so that neither may write to it. */
static inline bool stream_is_shared(const sk_stream *stream) {
    return stream->storage != NULL && atomic_load(&stream->storage->values) > 1;
}

static inline bool stream_is_anchored(const sk_stream *stream) {
    return stream->storage != NULL && atomic_load(&stream->storage->is_anchored);
}

/* Of storage_state. */
static inline unsigned stream_state(const sk_stream *stream) {
    return stream->storage == NULL
               ? STORAGE_ON_HOST
               : atomic_load_explicit(&stream->storage->state, memory_order_acquire);
}

/* Makes the host memory of a stream that is not anchored current. It may report a late failure. */
sk_status stream_read_on_host(const sk_stream *stream);

/* Records that the host's memory alone is current, once it has been written. */
static inline void stream_wrote_on_host(const sk_stream *stream) {
    if (stream->storage != NULL) {
        atomic_store_explicit(&stream->storage->state, STORAGE_ON_HOST, memory_order_release);
    }
}

/* Why a stream cannot be a destination, or null if it can. */
const char *stream_write_obstacle(const sk_stream *stream);

/* Whether writing to one stream would change the other. */
sk_status stream_find_overlap(const sk_stream *left, const sk_stream *right, bool *overlaps);

static inline layout_text stream_describe_shape(const sk_stream *stream) {
    return layout_describe(stream->layout.extent, stream->rank);
}

/* Such as "float4" or "a struct of 24 bytes". */
typedef struct stream_type_text {
    char text[48];
} stream_type_text;
stream_type_text stream_describe_type(sk_type type);

#endif
