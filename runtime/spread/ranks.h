/* A group of ranks, and how they stay in step.
 *
 * A rank that fails just returns, up to the public function, which ends with ranks_conclude. The
 * others meet it at their next ranks_agree, and return too. So messages may start only after an
 * agreement, and nothing may return between the two. */
#ifndef STREAMRT_SPREAD_RANKS_H
#define STREAMRT_SPREAD_RANKS_H

#include <stdatomic.h>
#include <streamrt/ranks.h>

#define RANKS_MOST_SPARES 8

struct sk_ranks {
    const sk_transport *transport;
    void *self;
    int rank;
    int count;
    atomic_size_t holders;
    uint64_t digest;   /* of all that must be alike on every rank, since the call began */
    bool has_failed;   /* and every rank knows */
    bool in_pipeline;  /* whose calls need not wait to hear that all ranks accept them */
    uint8_t *statuses; /* room for each rank's */
    atomic_flag spares_are_busy;
    struct spread *spares[RANKS_MOST_SPARES]; /* the memory of earlier temporaries */
};

/* Adds to the digest. */
void ranks_note(sk_ranks *ranks, const void *data, size_t size);

/* Waits for all ranks. Unless `flags` is null, it becomes the bitwise or of every rank's. */
sk_status ranks_agree(sk_ranks *ranks, uint64_t *flags);

/* Gives every rank the failure of the first that had one. */
sk_status ranks_conclude(sk_ranks *ranks, sk_status status);

/* Turns what a function of the transport gave into a status. */
sk_status ranks_check(sk_ranks *ranks, const char *failure);

/* Starts all the messages, and then waits for them. An empty one is left out. */
sk_status ranks_pass(sk_ranks *ranks, sk_message *messages, uint32_t count);

#endif
