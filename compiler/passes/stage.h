/* A panel holds one value of a loop in a group's shared memory: for a block of iterations, and for
 * all the group's columns, or rows, or once for the whole group. It has two halves, so that one
 * can be filled while the other is read. */
#ifndef STREAMCC_PASSES_STAGE_H
#define STREAMCC_PASSES_STAGE_H

#include "passes/device.h"

enum { PANEL_MOST = 3 * REUSE_MOST_VALUES, PANEL_UNIFORM = 2 };

/* Thread t of n along the axis has the positions t, t + n, t + 2n ..., so that neighbouring threads
 * write neighbouring results. In the panel, `lanes` of them lie together as a unit, which is stored
 * and loaded at once. */
typedef struct panel {
    const ir_node *value;
    uint32_t axis; /* that the value varies along, or PANEL_UNIFORM */
    uint32_t threads;
    uint32_t lanes;
    uint32_t units;  /* of one iteration */
    uint32_t pitch;  /* the scalars from one iteration to the next */
    bool loop_first; /* neighbouring threads fill neighbouring iterations, not units */
    bool copies;     /* it is filled by COPY, a scalar at a time */
    ir_node *array;
    ir_node **fetched; /* `lanes` variables for each unit that this thread fills */
} panel;

/* What filling needs to know of the group. */
typedef struct stage_group {
    ir_builder *b;
    const ir_kernel *kernel;
    const block_loop *staged;
    block_shape shape;
    ir_node *thread;          /* u32: its number in the group */
    ir_node *origin[IR_AXES]; /* i32: the group's first position */
    ir_node *start;           /* i32: the loop's */
    ir_node *last;            /* u32: how far its last iteration is past that */
} stage_group;

/* Lays out the panels of a loop, and returns how many there are. */
uint32_t stage_lay_out(const block_loop *staged, block_shape shape, panel *panels);

void stage_declare(const stage_group *g, panel *self);

/* The i64 position of the `index`th instance of a thread, brought back into the box. */
ir_node *stage_position(const stage_group *g, uint32_t axis, ir_node *thread, ir_node *index);

/* Makes this thread's share of a block, or starts to copy it to the block's half. */
void stage_fetch(const stage_group *g, const panel *self, ir_node *block);

/* Stores that share in half 0 or 1. */
void stage_store(const stage_group *g, const panel *self, ir_node *half);

/* Loads an iteration's values for all instances of the thread that is number `thread` along the
 * panel's axis. The last three numbers are u32. */
void stage_load(const stage_group *g, const panel *self, ir_node *thread, ir_node *half,
                ir_node *iteration, ir_node **values);

/* The address of a unit of an iteration. */
ir_node *stage_address(const stage_group *g, const panel *self, ir_node *half, ir_node *iteration,
                       ir_node *unit);

/* ---- stage_product.c ---- */

/* Runs a whole block by WARP_PRODUCT, for the thread at `place` along x and y. `panels` are the one
 * along x and the one along y. Takes and returns the sums of the thread's tile, row by row. */
ir_node **stage_multiply(const stage_group *g, const panel *panels, ir_node *const *place,
                         ir_node *half, ir_node *const *sums);

#endif
