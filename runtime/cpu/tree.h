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

/* The room that a tree needs for a block of so many terms, in nodes. */
static inline int64_t tree_room(int64_t terms) {
    return terms + (int64_t)16 * TREE_DEPTH;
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
    tree_span levels[TREE_DEPTH];
    uint32_t depth; /* of the stack of earlier blocks */
    uint64_t earlier;
} tree;

/* Gives the total of each of `rows` rows of `count` nodes, or of each of so many columns. `spare`
 * has the levels between, and may be `from`. */
void tree_total_rows(tree *self, tree_span from, int64_t count, int64_t rows, tree_span spare,
                     tree_span to);
void tree_total_columns(tree *self, tree_span from, int64_t count, int64_t columns, tree_span spare,
                        tree_span to);

/* The tree's own room for such levels. */
tree_span tree_spare(const tree *self, int64_t pitch);

/* A scan climbs a block, and gives its total unless `total` is null. It takes note of the totals of
 * all blocks before that one, in order, and then descends. */
void tree_climb(tree *self, tree_span terms, int64_t count, const tree_span *total);
void tree_note_earlier(tree *self, tree_span total);
void tree_descend(tree *self, tree_span out, bool streaming);

#endif
