/* The part of the contract of module.h that serves kernels which keep an order: combiners, scans,
 * those that push, and under -strict the folds of reals.
 *
 * Their code writes each instance's term to the array of its result, which the runtime points at
 * scratch. A reduction is a tree of neighbours, (0 1) (2 3) ..., in which a term with no partner
 * moves up unchanged. What precedes term i is the largest whole subtrees before it, joined from the
 * left, and a scan joins term i to that. So neither depends on how the work is cut. */
#ifndef STREAMRT_ORDER_H
#define STREAMRT_ORDER_H

#include "module.h"

/* The functions here see more parameters than the kernel has. The first is a value: an sk_tree_step
 * on a CPU, and an sk_tiling on a device. Then each result has these arrays, and a device's board
 * comes last. */
typedef enum sk_tree_array {
    SK_TREE_NODES,   /* those of one level */
    SK_TREE_CARRIES, /* what precedes each group of them */
    SK_TREE_OUT,
    SK_TREE_ARRAYS
} sk_tree_array;

/* ---- On a CPU ---- */

typedef struct sk_tree_step {
    int64_t count;     /* of the nodes in a row, or for `across` in a column */
    int64_t is_first;  /* nothing precedes group 0 */
    int64_t inclusive; /* the nodes are terms */
    int64_t ahead;     /* the bytes from a node to what `down` prefetches */
} sk_tree_step;

/* Each function takes nodes in groups of `radix`, and may write over them. A box's x counts groups,
 * a multiple of `lanes` of them, all whole; with no lanes, it may hold any. */
typedef struct sk_tree {
    sk_box_function *up;     /* gives each group's total */
    sk_box_function *down;   /* gives what precedes each node, or includes it; only for scans */
    sk_box_function *across; /* as `up` along y, for any columns; only for results in streams */
    uint32_t lanes;
} sk_tree;

/* The array of a count points at one of these. Code pushes to element `count` of the stream's
 * array, and may spoil the SK_SINK_SLACK after the last. If an instance may push any number of
 * times, it calls `drain` when `count` reaches the array's extent. */
typedef struct sk_sink {
    int64_t count;
    void (*drain)(struct sk_sink *sink);
} sk_sink;

#define SK_SINK_SLACK 16

static inline void sk_drain(int64_t *count) {
    sk_sink *const sink = (sk_sink *)count;
    sink->drain(sink);
}

/* ---- On a device ----
 *
 * The first entry runs the instances, and the second takes its terms from SK_TREE_NODES. A group
 * has any power of two of threads up to the entry's, or on CUDA just those. Its tile holds a chunk
 * each of several boxes. A reduction writes the nodes at `height` to SK_TREE_OUT, box by box.
 *
 * Tiles that need those before them take tickets, and publish their totals on the board, which
 * starts as zeros. Its 64-bit slots are the ticket, the count of each stream that is pushed to, and
 * then `board_words` for each tile, and as many for each family of `threads` at every level. */
typedef struct sk_tiling {
    int64_t box[4];
    int64_t boxes[4]; /* along each dimension */
    int64_t box_size;
    int64_t box_count;
    int64_t shift;  /* a chunk has 2 to this power of terms */
    int64_t chunks; /* of a box */
    int64_t height; /* at most `shift` */
    int64_t across; /* neighbouring threads take neighbouring boxes */
    int64_t tiles;
    int64_t first_tile; /* of this grid */
    int64_t grids;      /* bits of `takes_grids`: these inputs are x itself, and have one element */
} sk_tiling;

/* ---- What the compiler says ---- */

typedef struct sk_ordered_result {
    uint16_t param;
    uint16_t source; /* the input whose elements are its terms, if the kernel `only_reads` */
} sk_ordered_result;

typedef struct sk_ordered_push {
    uint16_t param; /* its count is the next */
    uint16_t most;  /* pushes of one instance, or 0 for any number */
} sk_ordered_push;

struct sk_order {
    bool scans;           /* the results have SK_ROLE_OUT */
    bool only_reads;      /* the instances do nothing but hand on their inputs */
    bool pushes_in_place; /* an element is pushed no further than its instance, after that has read
                           */
    uint32_t takes_grids; /* a bit for each input that a device need not read: see sk_tiling */
    uint32_t radix;
    uint32_t board_words;
    float cost; /* about how many scalar operations the trees take for each instance */
    const sk_ordered_result *results;
    uint32_t result_count;
    const sk_ordered_push *pushes;
    uint32_t push_count;
    sk_tree any;
    sk_tree trees[SK_TARGET_COUNT];
};

#endif
