/* One call of a pipeline.
 *
 * A slot holds a value, which is the contents of a stream at one time. A call of a kernel makes new
 * values and waits in a queue, so a value needs memory only if it is still held when its call runs.
 * Swapping and assigning move values between slots, and the caller's streams get theirs at the end.
 */
#ifndef STREAMRT_PIPELINE_RUN_H
#define STREAMRT_PIPELINE_RUN_H

#include "calls/view.h"

#include <streamrt/pipeline.h>

/* Enough to look ahead over two of the longest chains. */
#define RUN_QUEUE_LENGTH 64

typedef struct value value;
typedef struct buffer buffer;
typedef struct queued_call queued_call;

typedef enum value_state {
    VALUE_ZERO, /* it has no memory yet */
    VALUE_QUEUED,
    VALUE_STORED,
    VALUE_VIEW /* or a grid */
} value_state;

struct sk_slot {
    const sk_slot_info *info;
    sk_shape shape; /* of rank 0 until it is declared */
    value *held;    /* null in a view, and after a drop */
    buffer *home;   /* the caller's stream, in a parameter that is written */
    buffer *wish;   /* where its next value had best go; swapping exchanges these */
    sk_slot *parent;
    view_request view;
    void *given; /* the last value of a scalar parameter */
};

struct sk_run {
    const sk_kernel *kernel;
    sk_slot *slots;
    sk_target_id target;
    struct device *device;  /* null on a CPU */
    struct sk_ranks *ranks; /* set if an argument is distributed; so are the temporaries then */
    bool is_mixed;          /* the ranks' targets are of different kinds */
    sk_status status;
    bool has_named_place; /* in the message of its failure */
    bool is_finishing;
    bool is_chaining; /* results are being placed for a chain, which has no stand-ins */

    queued_call *queue[RUN_QUEUE_LENGTH];
    uint32_t queued;

    sk_stream outline; /* the latest, since most streams of a pipeline are alike */
    sk_shape outlined;
    buffer *buffers;
    size_t most_live_bytes;
};

sk_status pipeline_run(const sk_kernel *pipeline, void *const *args, struct sk_ranks *ranks);

/* Puts a value with no memory in a slot. */
sk_status run_renew(sk_run *run, sk_slot *slot, value_state state);

/* Whether the drafted message has a place. One from another rank got its place there. */
bool run_has_named_place(const sk_run *run);

/* Puts the place of a step in front of the drafted message, unless it has one. */
sk_status run_fail_at(sk_run *run, uint32_t at, sk_status status);

#endif
