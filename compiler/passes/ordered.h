/* Kernels that keep an order: combiners, scans, those that push, and under -strict the folds of
 * reals. streamrt/order.h describes the code that is made for them. */
#ifndef STREAMCC_PASSES_ORDERED_H
#define STREAMCC_PASSES_ORDERED_H

#include "passes/arrays.h"
#include "passes/variants.h"

/* These match the runtime's sk_tree_array, sk_tree_step and sk_tiling. */
typedef enum tree_array { TREE_NODES, TREE_CARRIES, TREE_OUT, TREE_ARRAYS } tree_array;
enum { STEP_COUNT, STEP_IS_FIRST, STEP_INCLUSIVE, STEP_AHEAD };
enum {
    TILING_BOX,
    TILING_BOXES = IR_AXES,
    TILING_BOX_SIZE = 2 * IR_AXES,
    TILING_BOX_COUNT,
    TILING_SHIFT,
    TILING_CHUNKS,
    TILING_HEIGHT,
    TILING_ACROSS,
    TILING_TILES,
    TILING_FIRST_TILE,
    TILING_GRIDS
};

typedef struct ordered_result {
    uint32_t param;
    uint32_t first; /* of its folds, which are one for each field */
    uint32_t source;
} ordered_result;

typedef struct ordered_push {
    uint32_t param;
    uint32_t most; /* of one instance, or 0 for any number */
} ordered_push;

typedef struct ordered_plan {
    arena *memory;
    const ir_kernel *kernel;
    ir_kernel on_cpu; /* these two have the further parameters */
    ir_kernel on_device;
    ir_function *combine; /* as the kernel's, but of all folds; null if it has none */
    ordered_result *results;
    uint32_t result_count;
    ordered_push *pushes;
    uint32_t push_count;
    bool only_reads;
    bool pushes_once; /* and so little that a device can keep it until its place is known */
    uint32_t radix;
    uint32_t takes_grids; /* as in sk_order */
} ordered_plan;

/* ---- ordered.c ---- */

bool ordered_applies(const ir_kernel *kernel, math_mode math);

/* The kernel's `combine`, widened to all its folds. */
ir_function *ordered_combine(const ir_kernel *kernel);

/* Takes over `combine`. */
ordered_plan *ordered_describe(const ir_kernel *kernel, const ir_function *general,
                               ir_function *combine, arena *memory);

static inline uint32_t ordered_array(const ordered_plan *order, uint32_t result, tree_array which) {
    return order->kernel->param_count + 1 + TREE_ARRAYS * result + which;
}

static inline uint32_t ordered_board(const ordered_plan *order) {
    return ordered_array(order, order->result_count, TREE_NODES);
}

uint32_t ordered_pushed_bytes(const ordered_plan *order); /* of an element of each stream */

/* The 32-bit words that a tile publishes. */
uint32_t ordered_board_words(const ordered_plan *order);

/* A field of the step or the tiling. */
ir_node *ordered_setting(ir_builder *b, const ordered_plan *order, uint32_t field);

/* Between a tuple and the elements of one array for each result. */
ir_node **ordered_read(ir_builder *b, const ordered_plan *order, tree_array which,
                       ir_node *const *position);
void ordered_write(ir_builder *b, const ordered_plan *order, ir_node *const *position,
                   ir_node *const *tuple);

/* ---- ordered_tree.c: the nodes of a tree are tuples, with a value for each fold ---- */

enum { TREE_LARGEST_RADIX = 32 };

typedef struct tree_builder {
    ir_builder *b;
    const ir_function *combine;
    const ir_kernel *kernel; /* null if the tuples are not its folds */
    uint32_t width;
    bool in_lanes;  /* the nodes of a group lie across the lanes of a vectorized loop */
    bool catches;   /* a thread that fails must go on, to meet its group */
    ir_node *count; /* of the nodes of the group that exist, or null for all */
    ir_node **(*node)(void *state, uint32_t index); /* gives one of them */
    void *state;
} tree_builder;

/* `combine` with the target's arithmetic, and its checks spelled out. */
ir_function *tree_combine_for(planner *p, const ordered_plan *order, target_id id);

/* Whether it may run on anything. */
bool tree_is_harmless(const ir_function *combine);

ir_node **tree_join(const tree_builder *t, ir_node *const *left, ir_node *const *right);
ir_node **tree_total(const tree_builder *t, uint32_t radix);

/* Gives what precedes each node of a group, or where `inclusive` holds, includes it. The first has
 * no carry where `is_first` holds; null stands for never. A radix of 1 is always inclusive. */
ir_node ***tree_descend(const tree_builder *t, uint32_t radix, ir_node *const *carry,
                        ir_node *is_first, ir_node *inclusive);

/* ---- ordered_cpu.c ---- */

typedef enum tree_way { TREE_UP, TREE_DOWN, TREE_ACROSS } tree_way;

typedef struct tree_code {
    ir_function *up;
    ir_function *down;
    ir_function *across;
} tree_code;

/* With `any`, the scalar functions that take what the target's own leave. */
tree_code ordered_trees(planner *p, const ordered_plan *order, target_id id, bool any);

/* ---- ordered_device.c ---- */

void variants_in_order(variant_job *j);

/* ---- pushes.c ---- */

/* Where an instance pushes to a stream only a few times, makes that one PUSH at its end. */
ir_function *pass_gather_pushes(const ir_function *source, const ir_kernel *kernel);

/* Spells out each PUSH of code that a CPU runs one instance at a time. */
ir_function *pass_push_singly(const ir_function *source, const arrays *known);

/* The address of the i64 that counts the pushes to a stream on a CPU. */
ir_node *pushes_counter(ir_builder *b, uint32_t param);

#endif
