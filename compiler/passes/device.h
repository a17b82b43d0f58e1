/* The passes that make the entries of a device. Their layouts are those of sk_device_entry. */
#ifndef STREAMCC_PASSES_DEVICE_H
#define STREAMCC_PASSES_DEVICE_H

#include "passes/launch.h"
#include "passes/reuse.h"
#include "passes/target.h"
#include "passes/tile.h"

enum {
    DEVICE_WIDEST_ACCESS = 16, /* bytes */
    DEVICE_MOST_PACKED = 4,    /* scalars in one access */
    DEVICE_WARP = 32,
    DEVICE_PRODUCT_DEPTH = 4 /* the iterations of one WARP_PRODUCT */
};

typedef struct instance_code {
    const ir_function *interior;
    const ir_function *general;
} instance_code;

/* ---- grid.c: a thread for each tile ---- */

/* A thread's tile has `runs` runs of `neighbours` columns, a group's width apart. All three are
 * powers of two. */
typedef struct thread_tile {
    uint32_t neighbours;
    uint32_t runs;
    uint32_t rows;
} thread_tile;

/* What a thread runs, for each place that its tile can be in. */
typedef struct thread_code {
    const ir_function *whole;  /* the tile, in the interior; may be null */
    const ir_function *column; /* one of its columns, anywhere in the box; may be null */
    const ir_function *single;
    bool in_steps;  /* it takes many tiles, as it always does if it folds */
    bool overhangs; /* `whole` may run where the box ends within the tile */
    /* The grid's threads take the instances at the border one each. It needs `whole`, tiles of one
     * run, and no steps. */
    bool shares_border;
} thread_code;

/* Positions are worked out in the integer `kind`. */
ir_function *pass_grid(thread_code code, const ir_kernel *kernel, thread_tile tile, ir_kind kind);

/* A quantity of the launch, as an integer of this kind. */
ir_node *grid_input(ir_builder *b, ir_kind kind, ir_input input, uint32_t axis);

ir_node *grid_knows(ir_builder *b, ir_fact fact);

/* The value, or 0 where the fact is known, which implies that. */
ir_node *grid_zero_if(ir_builder *b, ir_fact fact, ir_node *value);

/* Whether a box from `first` to `last`, which are integers of one kind, is in the interior. */
ir_node *grid_is_interior(ir_builder *b, ir_node *const *first, ir_node *const *last);

/* x + y * z, which does not overflow. */
ir_node *grid_advance(ir_builder *b, ir_node *x, ir_node *y, ir_node *z);

/* Sets a position's z and w to those of the group's plane. */
void grid_find_plane(ir_builder *b, ir_kind kind, ir_node **position);

/* The i32 position at which the group starts, if each covers so many columns and rows. */
void grid_find_origin(ir_builder *b, uint32_t columns, uint32_t rows, ir_node **origin);

/* What a thread runs in the `index`th stretch of a row that its group covers at once. It folds into
 * `sums`, unless those are null. */
typedef void grid_step(void *state, ir_node *index, ir_node *const *sums);

/* Runs the group's steps, whose indices are of the integer `kind`, and hands on what they fold. */
void grid_run_steps(ir_builder *b, const ir_kernel *kernel, const ir_function *instance,
                    ir_kind kind, grid_step *run_step, void *state);

/* ---- block.c: a group for each tile, which stages what its threads share ---- */

typedef struct block_shape {
    uint32_t threads[2]; /* along x and y: at least 8 by 4, or else a single row */
    uint32_t tile[2];    /* of a thread */
    uint32_t depth;      /* the iterations that are staged at a time */
    uint32_t unroll;     /* of those */
    bool copies;         /* what is staged as it is read goes there by COPY */
    bool by_warps;       /* the loop is run by WARP_PRODUCT */
} block_shape;

/* A loop of an instance, and what is staged of it. */
typedef struct block_loop {
    const ir_function *instance;
    const depend_set *sets;
    const ir_node *loop;
    reuse along[2]; /* what varies with x or y alone */
    reuse uniform;  /* what varies with neither */
} block_loop;

/* Gives a null loop if nothing can be staged. */
block_loop block_find_loop(const ir_function *instance, arena *memory);

/* Whether all that the loop does is what WARP_PRODUCT can. That takes an even tile, and a depth
 * that DEVICE_PRODUCT_DEPTH divides. */
bool block_suits_warps(const block_loop *staged);

uint32_t block_shared_bytes(const block_loop *staged, block_shape shape);

ir_function *pass_block(const block_loop *staged, const ir_kernel *kernel, block_shape shape);

/* ---- team.c: several threads for each instance ---- */

/* The heaviest loop that a team can share, or null. */
const ir_node *team_find_loop(const ir_function *kernel, math_mode math);

/* Shares each such loop among the threads along an axis of the group, which take `unroll`
 * iterations at a time. */
ir_function *pass_team(const ir_function *source, math_mode math, uint32_t axis, uint32_t unroll);

/* Gives the result its position. The interior code may be null. */
ir_function *pass_team_grid(instance_code code, const ir_kernel *kernel, uint32_t axis);

/* A function for the host that yields about how many iterations the loop has, as an f32. */
ir_function *team_trips(const ir_function *kernel, const ir_node *loop);

/* ---- boxes.c: a team for each piece of what a result's element folds ---- */

bool boxes_can_take(const ir_function *instance, const ir_kernel *kernel);

/* A thread takes `round` instances at a time. */
ir_function *pass_boxes(instance_code code, const ir_kernel *kernel, uint32_t round);

/* ---- subscripts.c ---- */

ir_function *pass_subscripts(const ir_function *source);

/* ---- rounds.c ---- */

bool rounds_can_take(const ir_node *loop);

/* Runs each such loop in rounds of `length` iterations, a power of two. */
ir_function *pass_rounds(const ir_function *source, uint32_t length);

/* ---- normal.c ---- */

/* An instance whose native rsqrt does not provide for subnormal numbers, and a function for the
 * host that yields whether none can arise. Both are null if that gains nothing. */
launch_split normal_assume(const ir_function *source);

/* ---- pack.c ---- */

typedef struct pack_rules {
    ir_kind kind; /* of offsets */
    /* Unless it is null, rows may be taken to be aligned. The entry of each parameter is raised to
     * the bytes that are counted on. */
    uint8_t *alignments;
    bool takes_views; /* as in sk_device_entry */
} pack_rules;

/* Turns each READ and WRITE_AT into loads and stores, and joins neighbouring ones. */
ir_function *pass_pack(const ir_function *source, const ir_kernel *kernel, pack_rules rules);

/* One access to 1, 2 or 4 scalars, at an address that is a multiple of their joint size. */
void pack_load(ir_builder *b, ir_node *address, uint32_t count, ir_node **values);
void pack_store(ir_builder *b, ir_node *address, uint32_t count, ir_node *const *values);

#endif
