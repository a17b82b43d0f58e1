/* Views and grids, for those that make them within the runtime. */
#ifndef STREAMRT_CALLS_VIEW_H
#define STREAMRT_CALLS_VIEW_H

#include "core/stream.h"

typedef enum view_kind {
    VIEW_BOX,
    VIEW_STRIDE,
    VIEW_RESHAPE,
    VIEW_TRANSPOSE,
    VIEW_RESIZE,
    VIEW_GRID
} view_kind;

typedef struct view_request {
    view_kind kind;
    sk_shape shape; /* or the steps */
    sk_shape origin;
} view_request;

/* Fills in a view, which holds nothing after a failure. A grid has no parent. */
sk_status view_make(sk_stream *view, const sk_stream *parent, const view_request *request);

#endif
