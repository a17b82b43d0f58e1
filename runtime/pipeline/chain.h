/* On a CPU, a **chain** of queued calls runs one tile at a time, through all its stages, so that
 * what lies between them stays in the cache and takes no stream's worth of memory. A stage computes
 * its own part of the tile, and as much around it as the later stages read. */
#ifndef STREAMRT_PIPELINE_CHAIN_H
#define STREAMRT_PIPELINE_CHAIN_H

#include "calls/run.h"
#include "core/layout.h"
#include "pipeline/queue.h"
#include "spread/exchange.h"

typedef struct chain_outcome {
    uint32_t length;  /* how many calls ran; 0 if the first had better run alone */
    uint32_t culprit; /* of a failure */
} chain_outcome;

/* Runs the calls at the head of the queue as a chain, if that pays. */
sk_status chain_run(sk_run *run, chain_outcome *outcome);

/* ---- What the files of chains share ---- */

#define CHAIN_MOST_STAGES 32
#define CHAIN_MOST_PARAMS 24
#define CHAIN_MOST_PRODUCTS 96
#define CHAIN_NONE (-1)

typedef struct chain_stage {
    queued_call *queued;
    launch call;
    sk_array arrays[CHAIN_MOST_PARAMS];
    launch_operand operands[CHAIN_MOST_PARAMS];
    void *args[CHAIN_MOST_PARAMS];
    int reads[CHAIN_MOST_PARAMS]; /* a product, or CHAIN_NONE */
    int writes[CHAIN_MOST_PARAMS];
    float cycles; /* of an instance whose data is in the cache */
    bool feeds;   /* a later stage reads one of its products, so they all go to scratch */
} chain_stage;

/* An output of a stage. */
typedef struct chain_product {
    value *value;
    uint32_t stage;
    uint32_t last_reader; /* its own stage, if there is none */
    bool is_kept;         /* it is read after the chain */
    int area;             /* of scratch, or CHAIN_NONE if it goes straight to its stream */
    int follows;          /* the product that it updates where that lies, or CHAIN_NONE */
} chain_product;

typedef struct chain {
    sk_target_id target;
    sk_ranks *ranks; /* if it is set, the tiles cover only `share` along `axis` */
    int axis;
    span share;
    uint32_t length;
    uint32_t product_count;
    uint32_t area_count;
    int64_t tiles[4];    /* along each dimension */
    size_t scratch_size; /* about what a tile takes */
    size_t traffic;      /* the bytes of streams that it reads and writes */
    chain_product products[CHAIN_MOST_PRODUCTS];
    chain_stage stages[CHAIN_MOST_STAGES];
} chain;

/* chain_plan.c: binds the calls at the head of the queue that could be chained, and settles how
 * many of them are, and the tiles. A length under 2 means no chain. */
sk_status chain_plan(chain *self, sk_run *run);

/* Keeps so many of the bound stages, and finds what is then kept and what lies in scratch. */
void chain_cut(chain *self, sk_run *run, uint32_t length);

/* chain_cost.c */

/* Whether a chain that starts with the call is worth planning. */
bool chain_may_pay(const sk_run *run, const queued_call *call);

float chain_stage_cycles(const chain *self, const chain_stage *stage);

/* From 1 to the present length. It sets the size of scratch, and leaves the chain cut anyhow. */
uint32_t chain_choose_length(chain *self, sk_run *run);

void chain_choose_tiles(chain *self);
size_t chain_traffic(const chain *self);

/* chain_boxes.c. A box here may reach past its extents, and then wraps around them. */

/* Widens one dimension of a box to hold a span too, which is moved by whole turns to lie nearest.
 * The result starts within the extent, and is no longer than that. */
void chain_widen(sk_box *box, uint32_t axis, int64_t lo, int64_t hi, int64_t extent);

/* The rows of the share that some tiles along the axis cover. */
span chain_tile_rows(const chain *self, span tiles);

/* The part of a stage's domain that belongs to a tile. */
sk_box chain_own_box(const chain *self, uint32_t stage, const int64_t tile[4]);

/* What each stage computes for a tile. */
void chain_find_boxes(const chain *self, const int64_t tile[4], sk_box *boxes);

/* Cuts a box into those that do not wrap, and returns their number. */
#define CHAIN_MOST_PIECES 16
uint32_t chain_unwrap(const sk_box *box, const int64_t extent[4], sk_box *pieces);

static inline int64_t chain_volume(const sk_box *box) {
    int64_t extent[4];
    layout_box_extent(box, extent);
    return layout_count(extent);
}

/* chain_ranks.c. A rank computes as much around its share as the later stages read, so a chain
 * fetches one deep halo of each stream that it starts from. */

typedef struct chain_halos {
    exchange rows;
    span inner; /* the tiles along the axis that need none of them */
    struct chain_source *sources;
    uint32_t source_count;
} chain_halos;

/* Whether ranks can run a stage after those that the chain has. */
bool chain_ranks_accept(const chain *self, const chain_stage *stage);

/* Lowers each of two lengths to the least that any rank has, but not below 1. */
sk_status chain_ranks_take_least(sk_ranks *ranks, uint32_t *first, uint32_t *second);

/* The stages are bound, and their products have memory. The second ends any call of the first. */
sk_status chain_ranks_start(chain *self, chain_halos *halos);
sk_status chain_ranks_finish(chain_halos *halos, sk_status status);

/* chain_scratch.c: address space, of which only what is touched takes memory. */
typedef struct chain_scratch {
    char *start;
    size_t size;
} chain_scratch;

/* Returns false if there is none. */
bool chain_scratch_take(chain_scratch *taken, size_t size);
void chain_scratch_give_back(chain_scratch *taken);

#endif
