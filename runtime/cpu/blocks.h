/* What the parts of an ordered launch on a CPU share. The domain is cut into blocks that fit a
 * cache. Each has a power of two of terms from each of its boxes, so it is a subtree for them all.
 */
#ifndef STREAMRT_CPU_BLOCKS_H
#define STREAMRT_CPU_BLOCKS_H

#include "cpu/tree.h"

/* One pass over the domain. */
typedef struct block_pass {
    const launch *call;
    sk_target_id target;
    sk_tiling cut;
    int64_t chunk; /* terms of a box in a block */
    int64_t side;  /* boxes in a block; if the cut is `across`, they lie in one row of boxes */
    int64_t blocks;
    int threads;
    bool is_linear;      /* each box is one stretch of the domain's order */
    bool runs_instances; /* or else its terms are all in `terms` */
    bool streaming;
    char *const
        *terms; /* for each result, those of the whole domain, or null for a grid; or null */
    char *const *totals; /* of each chunk; null if the pass only fills `terms` */
    int64_t *counts;     /* of each block, for each stream that is pushed to */
    atomic_bool *ready;  /* by block: those two are there. Null unless blocks wait for that. */
    atomic_int_fast64_t ticket;
    atomic_int_fast64_t failed; /* the earliest block that did, or the number of blocks */
} block_pass;

/* The elements that a block has pushed to one stream. */
typedef struct block_sink {
    sk_sink sink;
    struct block_worker *worker;
    uint32_t index;
    int64_t drained; /* of this block */
    int64_t before;  /* in the blocks that the worker has seen */
} block_sink;

/* One thread. */
typedef struct block_worker {
    block_pass *pass;
    launch call; /* with arrays of its own */
    tree nodes;
    char *const *terms; /* room for a block's */
    char **found;       /* where they lie, if it has them from elsewhere */
    char *chunks;
    block_sink *sinks;
    int64_t block;
    int64_t seen; /* the blocks before this one have been taken note of */
} block_worker;

/* ---- block_terms.c ---- */

/* Runs the instances of the worker's block, if need be, and gives its terms: `boxes` rows of
 * `count`, or the transpose if the cut is `across`. */
tree_span block_find_terms(block_worker *worker, int64_t first_box, int64_t boxes, int64_t first,
                           int64_t count);

/* Whether an array has the elements of the domain, one after another. */
bool block_is_packed(const launch *call, uint32_t param);

/* ---- block_chain.c ---- */

/* The elements that a sink has room for, apart from the slack. */
int64_t block_sink_room(const block_pass *pass, uint32_t index);

void block_start_sink(block_worker *worker, uint32_t index, char *room);

/* Tells the later blocks of this one's totals and counts, waits for those of the earlier ones, and
 * writes the block's prefixes and pushed elements. */
void block_finish_in_order(block_worker *worker, int64_t first, int64_t count);

#endif
