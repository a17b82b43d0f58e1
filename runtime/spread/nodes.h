/* Partial results that wait for their neighbours. A node has `width` elements of each of a kernel's
 * results, and stands for the same stretch of terms in each.
 *
 * Where bits must not depend on the ranks, a node is a whole subtree of order.h's tree, and joins
 * only its sibling. Otherwise any two join at once. */
#ifndef STREAMRT_SPREAD_NODES_H
#define STREAMRT_SPREAD_NODES_H

#include "cpu/tree.h"
#include "spread/job.h"

/* An array for each result, in one block. */
typedef struct node_arrays {
    memory_block block;
    char **bases;
} node_arrays;

/* One thread's means of joining. It is null for a kernel that keeps no order. */
typedef struct climber {
    tree nodes;
    sk_frame frame;
    sk_fault fault;
    node_arrays scratch;
    sk_array arrays[];
} climber;

#define NODES_MOST 130

typedef struct node_stack {
    const spread_job *job;
    climber *joiner;
    int64_t width;
    node_arrays arrays;
    uint32_t depth;
    span terms[NODES_MOST];
} node_stack;

/* The results of a kernel: for one that keeps an order, those of its sk_order. */
uint32_t nodes_count_results(const sk_kernel *kernel);
uint32_t nodes_result_param(const sk_kernel *kernel, uint32_t result);
size_t nodes_result_size(const sk_kernel *kernel, uint32_t result);

/* Whatever fails here, or starts as zeros, may be discarded. */
sk_status nodes_make_arrays(node_arrays *self, const sk_kernel *kernel, int64_t count,
                            bool is_zeroed);
void nodes_discard_arrays(node_arrays *self);

/* It has scratch for a row of so many terms. */
sk_status nodes_make_climber(climber **made, const spread_job *job, int64_t terms);
void nodes_free_climber(climber *self);

/* Reports a check that failed in a join. */
sk_status nodes_check_climber(const climber *self, const spread_job *job);

/* The most nodes that a stretch of a box with so many terms can take. */
uint32_t nodes_most(const spread_job *job, int64_t terms);

sk_status nodes_make_stack(node_stack *self, const spread_job *job, climber *joiner, int64_t width,
                           int64_t terms);

/* The first of the nodes that a stretch takes. */
span nodes_first_of(const spread_job *job, span terms);

static inline tree_span nodes_at(const node_stack *self, uint32_t index) {
    return (tree_span){self->arrays.bases, index * self->width, 1};
}

void nodes_copy(const sk_kernel *kernel, tree_span to, tree_span from, int64_t count);

/* Adds the node that has been written at the stack's depth. */
void nodes_push(node_stack *self, span terms);

/* Adds the nodes of a stretch, which lie one after another. */
void nodes_push_all(node_stack *self, tree_span from, span terms);

/* Joins the top two, whatever they stand for. */
void nodes_join_top(node_stack *self);

#endif
