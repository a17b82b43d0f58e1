/* The loops that combine queued updates, and whole copies, into an array. */
#ifndef STREAMRT_CPU_DRAIN_H
#define STREAMRT_CPU_DRAIN_H

#include <streamrt/module.h>

#define DRAIN_MOST_COPIES 8

/* Where a queue's updates go: to each copy in turn, so that one need not wait for the last. Several
 * entries may be the same copy. A queue's `state` points at this. */
typedef struct drain_target {
    void *copies[DRAIN_MOST_COPIES];
    bool is_far;      /* it is not likely to be in a close cache */
    bool keeps_order; /* terms may not be combined with each other first */
} drain_target;

typedef struct drain_loops {
    void (*plain)(sk_queue *queue);
    void (*atomic)(sk_queue *queue); /* into the first copy, which other threads update too */
    void (*clear)(void *copy, int64_t count);
    /* Leaves a scalar alone where the copy still holds what `clear` put there. */
    void (*merge)(void *to, const void *copy, int64_t count);
} drain_loops;

const drain_loops *drain_loops_for(const sk_update *update);

#endif
