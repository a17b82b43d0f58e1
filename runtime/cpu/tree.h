/* Drives a kernel's sk_tree over nodes in memory, level by level, on one thread. */
#ifndef STREAMRT_CPU_TREE_H
#define STREAMRT_CPU_TREE_H

#include "core/order.h"

/* Nodes, of which each result has an array. `first` and `pitch` count elements, the latter from row
 * to row. */
typedef struct tree_span {
    char *const *bases;
    int64_t first;
    int64_t pitch;
} tree_span;

/* A block has fewer levels than this, and a launch fewer subtrees of blocks. */
#define TREE_DEPTH 48

/* A tree's scratch starts with a pair of nodes and a stack. Each level after those starts a line.
 */
#define TREE_FIRST_LEVEL 64
#define TREE_LEVEL_ALIGNMENT 16

/* The nodes of scratch for one row of so many terms. With a radix of 2, that serves for any shape.
 */
static inline int64_t tree_room(int64_t terms, uint32_t radix) {
    const int64_t levels = 64 - __builtin_clzll((unsigned long long)terms);
    return TREE_FIRST_LEVEL + (2 * terms >> __builtin_ctz(radix)) + TREE_LEVEL_ALIGNMENT * levels;
}

/* After a failed check, the functions here do nothing. */
typedef struct tree {
    const sk_kernel *kernel;
    const sk_tree *own; /* the target's */
    sk_frame *frame;    /* has the further parameters, of which `step` is the first */
    sk_array *arrays;
    sk_fault *fault;
    char *const *scratch; /* for each result, its tree_room */
    sk_tree_step step;
    uint32_t level_count; /* of the block that was last climbed */
    int64_t level_sizes[TREE_DEPTH];
    tree_span levels[TREE_DEPTH]; /* the carry of the block follows the last */
    uint32_t depth;               /* of the stack of earlier blocks */
    uint64_t earlier;
} tree;

/* Moves a frame to longer lists, which have room for the further parameters. The caller then sets
 * `scratch` and `fault`. */
void tree_start(tree *self, const sk_kernel *kernel, sk_target_id target, sk_frame *frame,
                sk_array *arrays, void **args);

/* Gives the total of each of `rows` rows of `count` nodes, or of each of so many columns. `spare`
 * has the levels between, and may be `from`. */
void tree_total_rows(tree *self, tree_span from, int64_t count, int64_t rows, tree_span spare,
                     tree_span to);
void tree_total_columns(tree *self, tree_span from, int64_t count, int64_t columns, tree_span spare,
                        tree_span to);

/* The tree's own room for such levels. */
tree_span tree_spare(const tree *self, int64_t pitch);

/* A scan climbs a block, and gives its total unless `total` is null. It takes note of the totals of
 * all blocks before that one, in order, and then descends to the level above the terms. */
void tree_climb(tree *self, tree_span terms, int64_t count, const tree_span *total);
void tree_note_earlier(tree *self, tree_span total);
void tree_descend(tree *self);

/* Then this gives the prefixes of some of the terms, from the start of a group on. `out` is where
 * the block's would start. Meanwhile it prefetches what lies so many bytes past the terms. */
void tree_give_prefixes(tree *self, int64_t first, int64_t count, tree_span out, int64_t ahead);

#endif
