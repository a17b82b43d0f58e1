/* What the folders below spread/ do when they meet a distributed stream. spread/spread.h and
 * spread/memory.h describe each function. */
#ifndef STREAMRT_CORE_DISTRIBUTED_H
#define STREAMRT_CORE_DISTRIBUTED_H

#include "core/launch.h"

typedef struct distributed_functions {
    sk_status (*run)(launch *call, sk_target_id target);
    sk_status (*copy)(sk_stream *to, const sk_stream *from);
    sk_status (*copy_to_temporary)(sk_stream *temporary, const sk_stream *from);
    sk_status (*fill)(sk_stream *stream, const void *value);
    sk_status (*unshare)(sk_stream *stream);
    sk_status (*check_view)(const sk_stream *view);
    bool (*are_alike)(const sk_stream *left,
                      const sk_stream *right); /* one may take the other's storage */
    sk_status (*conclude)(const struct spread *memory, sk_status status);
    void (*release)(struct spread *memory);
} distributed_functions;

/* Null until the first group of ranks is made, so that other programs look for no such streams. */
extern __attribute__((visibility("hidden"))) _Atomic(const distributed_functions *) distributed;

static inline struct spread *spread_of(const sk_stream *stream) {
    return stream != NULL && stream->storage != NULL ? stream->storage->spread : NULL;
}

#endif
