/* The shapes of ordered results, and the two ways in which only such a call can fail. */
#include "core/order.h"

#include "core/error.h"
#include "core/integer.h"

#include <inttypes.h>

static const int64_t single[4] = {1, 1, 1, 1};

const int64_t *order_result_extent(const launch *call, uint32_t result) {
    const sk_order *const order = call->kernel->order;
    return order->scans || result >= order->result_count
               ? single
               : call->arrays[order->results[result].param].extent;
}

bool order_same_shape(const launch *call, uint32_t result, uint32_t other) {
    return memcmp(order_result_extent(call, result), order_result_extent(call, other),
                  sizeof single) == 0;
}

bool order_is_first_of_shape(const launch *call, uint32_t result) {
    for (uint32_t earlier = 0; earlier < result; earlier++) {
        if (order_same_shape(call, result, earlier)) {
            return false;
        }
    }
    return true;
}

/* Pushes follow the order of the domain, and not that of its boxes. */
bool order_takes_one_pass(const launch *call) {
    const sk_order *const order = call->kernel->order;
    for (uint32_t result = 1; result < order->result_count; result++) {
        if (!order_same_shape(call, result, 0)) {
            return false;
        }
    }
    return order->push_count == 0 || layout_count(call->regions) == 1;
}

static bool counts_from_zero(const route_leg *leg) {
    return leg->origin == 0 && leg->stride[0] == 1 && !route_leg_resizes(leg) &&
           layout_count(leg->extent) == leg->extent[0];
}

bool order_takes_grid(const launch *call, uint32_t param, const sk_stream *source) {
    const route *const way = &source->way;
    return param < 32 && (call->kernel->order->takes_grids >> param & 1) &&
           stream_is_grid(source) && way->rest_count == 1 && counts_from_zero(&way->first) &&
           counts_from_zero(way->rest) && source->count == call->count &&
           call->count == call->frame.extent[0];
}

void order_cut(sk_tiling *tiling, const int64_t domain[4], const int64_t boxes[4]) {
    for (int dimension = 0; dimension < 4; dimension++) {
        tiling->boxes[dimension] = boxes[dimension];
        tiling->box[dimension] = integer_divide(domain[dimension], boxes[dimension]);
    }
    tiling->box_size = layout_count(tiling->box);
    tiling->box_count = layout_count(boxes);
}

sk_status order_give_counts(const launch *call, const int64_t *counts) {
    const sk_kernel *const kernel = call->kernel;
    sk_status status = SK_OK;
    for (uint32_t index = kernel->order->push_count; index-- > 0;) {
        const uint32_t param = kernel->order->pushes[index].param;
        const int64_t room = layout_count(call->operands[param].stream->layout.extent);
        *(size_t *)call->frame.args[param + 1] = (size_t)counts[index];
        if (counts[index] > room) {
            status = ERROR_SET(SK_ERROR_SHAPE,
                               "'%s' is too short: it needs %" PRId64 " elements, and has %" PRId64,
                               kernel->params[param].name, counts[index], room);
        }
    }
    return status;
}

sk_status order_run_empty(const launch *call) {
    const sk_kernel *const kernel = call->kernel;
    for (const sk_fold *fold = kernel->folds; fold < kernel->folds + kernel->fold_count; fold++) {
        if (fold->op == SK_FOLD_COMBINED && layout_count(call->arrays[fold->param].extent) > 0) {
            return ERROR_SET(SK_ERROR_SHAPE,
                             "the input is empty, and the combiner '%s' needs an element to start "
                             "from",
                             kernel->params[fold->param].name);
        }
    }
    for (uint32_t index = 0; index < kernel->order->push_count; index++) {
        *(size_t *)call->frame.args[kernel->order->pushes[index].param + 1] = 0;
    }
    return SK_OK;
}
