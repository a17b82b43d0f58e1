/* Cuts an ordered launch into tiles. Scans and pushes take one grid, and a reduction one more for
 * each level of tiles above the first. */
#include "device/tiles.h"

#include "core/integer.h"
#include "core/order.h"
#include "device/buffers.h"
#include "device/residence.h"

enum { INSTANCES, NODES }; /* the entries */

/* A tile takes this many boxes side by side where each is narrower than a warp's reads. */
#define BOXES_ACROSS 32
#define WIDEST_COLUMN 4
#define MAILBOX_ALIGNMENT 16

/* The launch as its entries see it. */
typedef struct stage {
    tiles *work;
    sk_tiling tiling;
    const sk_device_entry *entries;
    const device_function *functions[2];
} stage;

static const int64_t single[4] = {1, 1, 1, 1};

static int64_t shift_of(int64_t power) {
    return __builtin_ctzll((unsigned long long)power);
}

static bool stays_on_device(const launch *call, uint32_t param) {
    const sk_stream *const stream = call->operands[param].stream;
    return stream != NULL && stream->storage != NULL && stream->packed;
}

/* ---- Grids ---- */

static void cut_tiles(sk_tiling *tiling, int64_t tile, bool is_chained) {
    tiling->across = tiling->boxes[0] > 1 && tiling->box[0] <= WIDEST_COLUMN &&
                     tiling->box_size > tiling->box[0];
    const int64_t side_by_side =
        tiling->across ? integer_min(integer_power_of_two_up(tiling->boxes[0]), BOXES_ACROSS) : 1;
    const int64_t chunk = is_chained ? tile
                                     : integer_min(integer_power_of_two_up(tiling->box_size),
                                                   integer_max(tile / side_by_side, 2));
    tiling->height = tiling->shift = shift_of(chunk);
    tiling->chunks = integer_divide_up(tiling->box_size, chunk);
    tiling->tiles = tiling->chunks * integer_divide_up(tiling->box_count, tile / chunk);
    tiling->first_tile = 0;
}

/* A CPU's driver makes loops of a group's threads, which the entry's own turns do as well. Where
 * scatters must land in order, one thread runs at a time. */
static sk_status queue_tiles(stage *self, int which) {
    const tiles *const work = self->work;
    const device_info *const info = &work->owner->info;
    const sk_device_entry *const entry = &self->entries[which];
    const int64_t most = integer_min(self->functions[which]->max_group, info->max_group[0]);
    const int64_t threads =
        info->is_cpu ? 1 : integer_power_of_two_down(integer_clamp(most, 1, entry->threads));
    if (self->tiling.tiles > INT32_MAX / (info->has_addresses ? 1 : threads)) {
        return ERROR_SET(SK_ERROR_SHAPE,
                         "the shape %s is too large for the device to keep in order",
                         layout_describe(work->call->frame.extent, work->call->rank).text);
    }
    const device_grid grid = {{(uint32_t)threads, 1, 1}, {(uint32_t)self->tiling.tiles, 1, 1}};
    for (; self->tiling.first_tile < self->tiling.tiles;
         self->tiling.first_tile += grid.groups[0]) {
        ERROR_TRY(work->queue(work->state, entry, self->functions[which], &grid));
    }
    return SK_OK;
}

static void point(const stage *self, uint32_t param, void *buffer) {
    device_point_array(self->work->owner, self->work->call, param, (device_place){buffer, 0});
}

static sk_status clear_board(stage *self) {
    tiles *const work = self->work;
    const sk_kernel *const kernel = work->call->kernel;
    const int64_t nodes = self->tiling.tiles + self->tiling.tiles / (self->entries->threads - 1);
    const size_t bytes =
        (size_t)(1 + kernel->order->push_count + nodes * kernel->order->board_words) *
        sizeof(uint64_t);
    ERROR_TRY(buffers_borrow(work->owner, bytes, &work->board));
    point(self, order_array(kernel, kernel->order->result_count, 0), work->board);
    return work->owner->backend->zero(work->owner->self, work->board, bytes);
}

/* ---- Reductions ---- */

static size_t mailbox_offset(const sk_kernel *kernel, uint32_t result) {
    size_t offset = 0;
    for (uint32_t earlier = 0; earlier < result; earlier++) {
        offset += (order_result_size(kernel, earlier) + MAILBOX_ALIGNMENT - 1) &
                  -(size_t)MAILBOX_ALIGNMENT;
    }
    return offset;
}

static bool has_padding(const sk_kernel *kernel, uint32_t result) {
    size_t bytes = 0;
    for (const sk_fold *fold = kernel->folds; fold < kernel->folds + kernel->fold_count; fold++) {
        bytes += fold->param == kernel->order->results[result].param ? sk_type_size(fold->type) : 0;
    }
    return bytes < order_result_size(kernel, result);
}

/* Gives the next grid room for the nodes that it leaves. The padding of a result comes out as
 * zeros. */
static sk_status make_room(const stage *self, void **buffers) {
    const tiles *const work = self->work;
    const sk_kernel *const kernel = work->call->kernel;
    const int64_t each = ((self->tiling.box_size - 1) >> self->tiling.height) + 1;
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        const size_t bytes =
            (size_t)(self->tiling.box_count * each) * order_result_size(kernel, result);
        if (each == 1 && work->mailbox != NULL) {
            buffers[result] =
                memset((char *)work->mailbox->partials + mailbox_offset(kernel, result), 0, bytes);
        } else {
            ERROR_TRY(buffers_borrow(work->owner, bytes, &buffers[result]));
            ERROR_TRY(each == 1 && has_padding(kernel, result)
                          ? work->owner->backend->zero(work->owner->self, buffers[result], bytes)
                          : SK_OK);
        }
        point(self, order_array(kernel, result, SK_TREE_OUT), buffers[result]);
    }
    return SK_OK;
}

/* Climbs on from nodes that fill a domain, until `buffers` has one for each box. */
static sk_status climb(stage *self, void **buffers, const int64_t domain[4],
                       const int64_t boxes[4]) {
    launch *const call = self->work->call;
    for (uint32_t result = 0; result < call->kernel->order->result_count; result++) {
        const uint32_t param = order_array(call->kernel, result, SK_TREE_NODES);
        call->arrays[param] = layout_packed(NULL, domain, order_result_size(call->kernel, result));
        point(self, param, buffers[result]);
    }
    order_cut(&self->tiling, domain, boxes);
    cut_tiles(&self->tiling, self->entries[NODES].tile[0], false);
    ERROR_TRY(make_room(self, buffers));
    ERROR_TRY(queue_tiles(self, NODES));
    const int64_t count = self->tiling.box_count;
    return self->tiling.chunks == 1
               ? SK_OK
               : climb(self, buffers, (int64_t[]){self->tiling.chunks, count, 1, 1},
                       (int64_t[]){1, count, 1, 1});
}

/* A result may lie over an input, so it is written only now. */
static sk_status keep_results(const tiles *work, void *const *buffers, uint32_t model) {
    launch *const call = work->call;
    for (uint32_t result = model; result < call->kernel->order->result_count; result++) {
        const uint32_t param = call->kernel->order->results[result].param;
        const sk_stream *const stream = call->operands[param].stream;
        if (!order_same_shape(call, result, model)) {
            continue;
        }
        call->operands[param].result = buffers[result];
        if (stays_on_device(call, param)) {
            ERROR_TRY(residence_bring(stream->storage, work->owner, false));
            ERROR_TRY(work->owner->backend->copy(work->owner->self, residence_place(stream),
                                                 (device_place){buffers[result], 0},
                                                 route_bytes(&stream->way)));
            residence_wrote(stream, work->channels);
        }
    }
    return SK_OK;
}

static sk_status finish_shape_by_shape(stage *self, void *const *terms) {
    const launch *const call = self->work->call;
    const uint32_t results = call->kernel->order->result_count;
    void *buffers[results + 1];
    for (uint32_t result = 0; result < results; result++) {
        if (order_is_first_of_shape(call, result)) {
            memcpy((void *)buffers, (const void *)terms, results * sizeof *buffers);
            ERROR_TRY(climb(self, buffers, call->extent, order_result_extent(call, result)));
            ERROR_TRY(keep_results(self->work, buffers, result));
        }
    }
    return SK_OK;
}

static bool has_only_values(const launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->kernel->params[param].role == SK_ROLE_REDUCE_STREAM) {
            return false;
        }
    }
    return true;
}

static sk_status reduce(stage *self, bool in_one_pass) {
    tiles *const work = self->work;
    void *buffers[work->call->kernel->order->result_count];
    const int64_t chunks = self->tiling.chunks;
    const int64_t count = self->tiling.box_count;
    self->tiling.height = in_one_pass ? self->tiling.height : 0;
    work->mailbox = has_only_values(work->call) ? transfer_find_mailbox(work->owner) : NULL;
    if (chunks > 1 || !in_one_pass) {
        ERROR_TRY(
            device_find_function(work->owner, work->call->kernel, NODES, &self->functions[NODES]));
    }
    ERROR_TRY(make_room(self, buffers));
    ERROR_TRY(queue_tiles(self, INSTANCES));
    if (!in_one_pass) {
        return finish_shape_by_shape(self, buffers);
    }
    ERROR_TRY(chunks == 1 ? SK_OK
                          : climb(self, buffers, (int64_t[]){chunks, count, 1, 1},
                                  (int64_t[]){1, count, 1, 1}));
    return keep_results(work, buffers, 0);
}

/* ---- The launch ---- */

static sk_status run_stages(stage *self) {
    tiles *const work = self->work;
    launch *const call = work->call;
    const sk_order *const order = call->kernel->order;
    const bool in_one_pass = order_takes_one_pass(call);
    for (uint32_t index = 0; index < order->push_count; index++) {
        sk_array *const array = &call->arrays[order->pushes[index].param];
        array->extent[0] = layout_count(array->extent);
    }
    for (uint32_t param = 0; order->takes_grids != 0 && param < call->kernel->param_count;
         param++) {
        const sk_stream *const stream = call->operands[param].stream;
        self->tiling.grids |=
            stream != NULL && order_takes_grid(call, param, stream) ? INT64_C(1) << param : 0;
    }
    ERROR_TRY(
        device_find_function(work->owner, call->kernel, INSTANCES, &self->functions[INSTANCES]));
    order_cut(&self->tiling, call->extent, in_one_pass ? order_result_extent(call, 0) : single);
    cut_tiles(&self->tiling, self->entries[INSTANCES].tile[0], order_is_chained(order));
    ERROR_TRY(order_is_chained(order) ? clear_board(self) : SK_OK);
    return order->scans || order->result_count == 0 ? queue_tiles(self, INSTANCES)
                                                    : reduce(self, in_one_pass);
}

sk_status tiles_run(tiles *work) {
    launch *const call = work->call;
    const uint32_t own = call->kernel->param_count;
    const uint32_t all = order_array(call->kernel, call->kernel->order->result_count, 0) + 1;
    stage self = {.work = work, .entries = call->kernel->code[work->owner->target].entries};
    sk_array arrays[all];
    launch_operand operands[all];
    void *args[own + 1];
    const launch before = *call;
    memset(arrays, 0, sizeof arrays);
    call->frame.arrays = call->arrays = memcpy(arrays, before.arrays, own * sizeof *arrays);
    call->operands = memcpy(operands, before.operands, own * sizeof *operands);
    call->frame.args =
        (void **)memcpy((void *)args, (const void *)before.frame.args, own * sizeof *args);
    args[own] = &self.tiling;
    const sk_status status = run_stages(&self);
    memcpy(before.operands, operands, own * sizeof *operands);
    *call = before;
    return status;
}

/* ---- What the caller waits for ---- */

bool tiles_need_host(const launch *call) {
    const sk_order *const order = call->kernel->order;
    bool needs = order->push_count > 0;
    for (uint32_t result = 0; !order->scans && result < order->result_count; result++) {
        needs = needs || !stays_on_device(call, order->results[result].param);
    }
    return needs;
}

static sk_status deliver_result(const tiles *work, uint32_t result) {
    const launch *const call = work->call;
    const uint32_t param = call->kernel->order->results[result].param;
    const launch_operand *const operand = &call->operands[param];
    const size_t size = order_result_size(call->kernel, result);
    if (work->mailbox != NULL) {
        memcpy(call->frame.args[param], operand->result, size);
    } else if (!stays_on_device(call, param)) {
        const route host =
            operand->stream ? operand->stream->way : route_of_bytes(call->frame.args[param], size);
        ERROR_TRY(transfer_read(work->owner, (device_place){operand->result, 0}, &host));
        if (operand->stream != NULL) {
            stream_wrote_on_host(operand->stream);
        }
    }
    return SK_OK;
}

/* Only what was pushed comes back to the caller's memory. */
static sk_status deliver_pushed(const tiles *work, uint32_t param, int64_t count) {
    const sk_stream *const stream = work->call->operands[param].stream;
    const size_t bytes = (size_t)integer_min(count, stream->count) * stream->way.size;
    if (stream->storage != NULL || bytes == 0) {
        return SK_OK;
    }
    const route host = route_of_bytes(stream->layout.data, bytes);
    return transfer_read(work->owner, (device_place){work->call->arrays[param].data, 0}, &host);
}

sk_status tiles_deliver(const tiles *work) {
    const sk_order *const order = work->call->kernel->order;
    for (uint32_t result = 0; !order->scans && result < order->result_count; result++) {
        ERROR_TRY(deliver_result(work, result));
    }
    if (order->push_count == 0) {
        return SK_OK;
    }
    int64_t counts[order->push_count];
    memset(counts, 0, sizeof counts);
    const route host = route_of_bytes(counts, sizeof counts);
    ERROR_TRY(transfer_read(work->owner, (device_place){work->board, sizeof(uint64_t)}, &host));
    for (uint32_t index = 0; index < order->push_count; index++) {
        ERROR_TRY(deliver_pushed(work, order->pushes[index].param, counts[index]));
    }
    return order_give_counts(work->call, counts);
}
