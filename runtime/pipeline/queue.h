/* The calls of kernels that a pipeline has made, and that have not run yet. */
#ifndef STREAMRT_PIPELINE_QUEUE_H
#define STREAMRT_PIPELINE_QUEUE_H

#include "pipeline/value.h"

/* It holds its values. A source has only `before`, and what is replaced or viewed only `after`. */
typedef struct queued_argument {
    value *before;
    value *after;
    void *data; /* of a value or a shape: a copy */
} queued_argument;

struct queued_call {
    const sk_kernel *kernel;
    uint32_t at;
    sk_shape domain;
    bool is_alone;        /* it reads and writes parts of one stream, so it joins no other call */
    bool starts_no_chain; /* a call like it did not */
    queued_argument arguments[];
};

static inline bool queue_role_is_scalar_result(sk_role role) {
    return role == SK_ROLE_REDUCE || role == SK_ROLE_PUSH_COUNT;
}

/* Gives a call with room for its data, and no values. */
sk_status queue_make_call(queued_call **made, const sk_kernel *kernel, uint32_t at);
void queue_free_call(queued_call *call);

/* What sk_launch takes for the call. Values that have no memory yet give their outlines. */
void queue_arguments(const queued_call *call, void **args);

/* How many of the holders of a value are arguments of these calls. */
uint32_t queue_count_uses(queued_call *const *calls, uint32_t count, const value *v);

/* Checks the call as far as its shapes allow, and takes it over, even at a failure. */
sk_status queue_add(sk_run *run, queued_call *call);

/* Gives memory to what these calls read, where that is ready. */
sk_status queue_store_sources(sk_run *run, queued_call *const *calls, uint32_t count);

/* Gives memory to what a call writes. In a chain only the parameters in `chained` get any, and
 * what is updated does not get its old contents. */
sk_status queue_place_results(sk_run *run, queued_call *call, const bool *chained);

/* Runs calls until no more than `left` wait. */
sk_status queue_run(sk_run *run, uint32_t left);
void queue_abandon(sk_run *run);

/* fusion.c: replaces rows of calls with the fused kernels that do their work. */
sk_status fusion_apply(sk_run *run);

#endif
