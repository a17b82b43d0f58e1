/* What every target does alike for a kernel that keeps an order. */
#ifndef STREAMRT_CORE_ORDER_H
#define STREAMRT_CORE_ORDER_H

#include "core/launch.h"

#include <streamrt/order.h>

static inline size_t order_result_size(const sk_kernel *kernel, uint32_t result) {
    return sk_type_size(kernel->params[kernel->order->results[result].param].type);
}

/* Where an array of a result is among the further parameters. */
static inline uint32_t order_array(const sk_kernel *kernel, uint32_t result, sk_tree_array which) {
    return kernel->param_count + 1 + SK_TREE_ARRAYS * result + which;
}

/* Whether a block of instances needs what those before it made. */
static inline bool order_is_chained(const sk_order *order) {
    return order->scans || order->push_count > 0;
}

/* The extents of a reduction's result; for a scan, or with no such result, those of one element. */
const int64_t *order_result_extent(const launch *call, uint32_t result);

/* Whether the trees can take the terms as the instances make them. If not, the terms are stored,
 * and the results of each shape are made from those. */
bool order_takes_one_pass(const launch *call);

bool order_same_shape(const launch *call, uint32_t result, uint32_t other);
bool order_is_first_of_shape(const launch *call, uint32_t result);

/* Whether an input is a grid whose elements a device can take from the position. */
bool order_takes_grid(const launch *call, uint32_t param, const sk_stream *source);

/* Cuts a domain into so many equal boxes along each dimension. Sets the first four members. */
void order_cut(sk_tiling *tiling, const int64_t domain[4], const int64_t boxes[4]);

/* Gives the caller the count of each stream that was pushed to, and fails if one was too short. */
sk_status order_give_counts(const launch *call, const int64_t *counts);

/* Settles a call whose domain is empty, but for the identities of its folds. */
sk_status order_run_empty(const launch *call);

#endif
