/* Combines partial results. Every combination is a binary tree of neighbours, (0 1) (2 3) ..., in
 * which a value with no partner moves up unchanged. */
#ifndef STREAMRT_CORE_FOLD_H
#define STREAMRT_CORE_FOLD_H

#include "core/launch.h"

#define FOLD_TREE_DEPTH 64

/* What a partial result starts as. */
sk_cell fold_start(const sk_fold *fold);

/* Writes a fold's scalar into an element of its result. */
void fold_store(const sk_fold *fold, char *element, sk_cell cell);

/* Combines the fold's scalar in each of `count` elements of `size` bytes into those at `to`. */
void fold_join(const sk_fold *fold, char *to, const char *from, int64_t count, size_t size);

/* A tree that takes its leaves one at a time. Each leaf is a cell for each of `width` folds. Set
 * the first three members and zero the rest. */
typedef struct fold_tree {
    const sk_fold *folds;
    uint32_t width;
    sk_cell *stack; /* FOLD_TREE_DEPTH * width cells */
    uint32_t depth;
    uint64_t leaf_count;
} fold_tree;

/* Gives the cells of a new leaf, which start as identities and join the tree at fold_tree_close. */
sk_cell *fold_tree_open(fold_tree *tree);
void fold_tree_close(fold_tree *tree);

/* Gives the cells of the root. The tree must have a leaf. */
const sk_cell *fold_tree_finish(fold_tree *tree);

/* Writes the results of a launch that has run, from the cells of each piece of the domain, in
 * row-major order. Each region has equally many pieces. */
void fold_write_results(const launch *call, sk_cell *cells, const int64_t pieces[4]);

/* The same from one piece, for a kernel none of whose results is a stream. */
void fold_write_scalars(const sk_kernel *kernel, void *const *args, const sk_cell *cells);

/* Writes the results of an empty domain. */
void fold_write_identities(const launch *call);

#endif
