/* What the parts of a device's scheduler share. */
#ifndef STREAMCC_PASSES_SCHEDULER_H
#define STREAMCC_PASSES_SCHEDULER_H

#include "passes/schedule_device.h"
#include "passes/survey.h"

enum {
    TILE_BUDGET = 1400,   /* the weight of a thread's tile, which bounds the driver's time */
    SHARED_BUDGET = 2800, /* the same where it has been counted, with what instances share */
    LIGHT_STENCIL = 56,   /* the weight up to which a stencil has too little to share */
    BLOCK_BUDGET = 2600,  /* the same in a block, which has no other copy of the instance */
    STEP_BUDGET = 1024,   /* the work of one iteration of a block's thread */
    LOOP_BUDGET = 6144,   /* and of all that are unrolled, which should fit the instruction cache */
    ROUND_BUDGET = 640,   /* the work of the iterations that any other thread takes at a time */
    HEAVY_WORK = 64,      /* of an iteration, past which sharing its reads gains nothing */
    SLOW_WORK = 60,       /* of a function or a division that has no instruction of its own */
    LIGHT_WEIGHT = 32,    /* past this, arithmetic hides the latency of memory */
    VIEW_WEIGHT = 320,    /* and past this, it outweighs a further pass over memory */
    BYTES_IN_FLIGHT = 64, /* that a thread should load at once to keep memory busy */
    WINDOW_BYTES = 26 << 10, /* which leaves room for 8 groups on a multiprocessor */
    MIDDLE_TILE = 32,        /* the instances of a thread, in a block that is not large */
    LOCAL_BUDGET = 64,       /* the bytes of local arrays up to which a tile may copy them */
    FOLD_SCRATCH = 256 * 8,  /* the bytes of shared memory that a group folds in */
    RESIDENT_TALLIES = 6,    /* the groups whose tallies a recent multiprocessor holds */
    /* Threads for each multiprocessor: */
    FULL_LOAD = 1024,
    TILE_LOAD = 512,
    TALLY_LOAD = 8,
    LARGE_BLOCK_LOAD = 220,
    ROW_BLOCK_LOAD = 200,
    LOW_TILE_LOAD = 200, /* of tiles that share reads */
    SLIDING_LOAD = 128,
    SMALL_WINDOW_LOAD = 32,
    MIDDLE_BLOCK_LOAD = 100,
    SMALL_BLOCK_LOAD = 48
};

typedef struct scheduler {
    const plan *shared;
    const target *machine;
    const ir_function *instance;
    survey s; /* of the plan's interior */
    bool knows_y;
    bool has_borders;     /* near the edges, the kernel does something else than fail */
    bool resists_packing; /* some read that could be coalesced is not a fixed way from x or y */
    bool transposes;      /* some read is contiguous along y */
    bool walks_rows;      /* some read's x is the hot loop's counter, and its row differs along x */
    bool shares_walk;     /* or its row differs only along y */
    bool follows_data;    /* some read's row is worked out from data */
    bool slides; /* some read's x is the sum or difference of that counter and the position */
    uint32_t bytes_gathered; /* by one instance, at places of its own */
    uint32_t bytes_read;     /* by one instance, from its streams */
    uint32_t widest_element; /* in bytes, of those that go with x */
    bool stores_runs;        /* an instance stores several neighbours to a scatter array */
    uint64_t dice;
} scheduler;

/* About the instructions of one iteration. */
uint32_t scheduler_work_of(const ir_node *loop);

/* Halves the tile until its code is short enough. */
thread_tile scheduler_within_budget(const scheduler *c, thread_tile tile);

/* Whether all the threads of a grid may share out the instances that no whole tile takes. */
bool scheduler_may_share_border(const scheduler *c);

/* ---- schedule_random.c ---- */

/* Draws with the scheduler's dice. `team_loop` may be null. */
void scheduler_draw(scheduler *c, device_schedule *chosen, const ir_node *team_loop);

/* ---- schedule_tuned.c ---- */

/* Puts the tuned choices, if there are any, in place of the usual ones. */
void scheduler_offer(const scheduler *c, choice_set *set, device_schedule *chosen);

/* Lets the entries for large launches run on any. */
void scheduler_waive_loads(device_schedule *chosen);

/* ---- schedule_blocks.c ---- */

/* The most instances for a thread of a block: their sums take up to half its registers. */
uint32_t scheduler_block_room(const scheduler *c, const block_loop *staged, uint32_t most);

/* Takes as deep a block, up to the one asked for, as shared memory holds. */
void scheduler_add_block(const scheduler *c, device_schedule *chosen, block_shape shape,
                         uint32_t load);

void scheduler_choose_blocks(const scheduler *c, device_schedule *chosen);

#endif
