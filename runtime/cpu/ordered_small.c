/* An ordered launch of one short row, which needs no blocks, no threads, and only the stack. */
#include "core/fault.h"
#include "cpu/ordered.h"
#include "cpu/task.h"
#include "cpu/tree.h"

#define CACHE_LINE 64
#define ROOM (24 << 10)
#define MOST_STREAMS 4

typedef struct small_launch {
    _Alignas(CACHE_LINE) char room[ROOM];
    char *terms[MOST_STREAMS];
    char *levels[MOST_STREAMS];
    char *outs[MOST_STREAMS];
    char *pushed[MOST_STREAMS];
    sk_sink sinks[MOST_STREAMS];
    bool is_direct;
    tree nodes;
    sk_fault fault;
} small_launch;

/* Gives null once the room is used up. */
static char *take(small_launch *self, size_t *used, int64_t count, size_t size) {
    const size_t start = *used;
    *used += ((size_t)count * size + CACHE_LINE - 1) & -(size_t)CACHE_LINE;
    return *used <= ROOM ? self->room + start : NULL;
}

static bool lay_out(small_launch *self, const launch *call) {
    const sk_kernel *const kernel = call->kernel;
    const sk_order *const order = kernel->order;
    size_t used = 0;
    self->is_direct = order->only_reads;
    for (uint32_t result = 0; self->is_direct && result < order->result_count; result++) {
        self->is_direct = call->arrays[order->results[result].source].stride[0] != 0;
    }
    for (uint32_t result = 0; result < order->result_count; result++) {
        const sk_ordered_result *const own = &order->results[result];
        const size_t size = order_result_size(kernel, result);
        self->terms[result] =
            self->is_direct ? call->arrays[own->source].data : take(self, &used, call->count, size);
        self->levels[result] = take(self, &used, tree_room(call->count, order->radix), size);
        self->outs[result] =
            order->scans ? call->arrays[own->param].data : take(self, &used, 1, size);
    }
    for (uint32_t index = 0; index < order->push_count; index++) {
        const sk_ordered_push *const push = &order->pushes[index];
        if (push->most == 0 || !call->operands[push->param].stream->packed) {
            return false;
        }
        self->pushed[index] = take(self, &used, call->count * push->most + SK_SINK_SLACK,
                                   sk_type_size(kernel->params[push->param].type));
    }
    return used <= ROOM;
}

static void run_instances(small_launch *self, launch *call, sk_target_id target) {
    const sk_order *const order = call->kernel->order;
    for (uint32_t result = 0; result < order->result_count; result++) {
        call->arrays[order->results[result].param].data = self->terms[result];
    }
    for (uint32_t index = 0; index < order->push_count; index++) {
        self->sinks[index].count = 0;
        call->arrays[order->pushes[index].param].data = self->pushed[index];
        call->arrays[order->pushes[index].param + 1].data = &self->sinks[index];
    }
    const sk_box whole = {{0}, {call->count, 1, 1, 1}};
    task_run(call, &call->kernel->code[target], &whole, NULL, &self->fault);
}

static void run_tree(small_launch *self, const launch *call, sk_target_id target) {
    const sk_kernel *const kernel = call->kernel;
    const tree_span terms = {self->terms, 0, 0};
    const tree_span outs = {self->outs, 0, 0};
    sk_array arrays[order_array(kernel, kernel->order->result_count, 0)];
    void *args[kernel->param_count + 1];
    sk_frame frame = call->frame;
    tree *const nodes = &self->nodes;
    tree_start(nodes, kernel, target, &frame, arrays, args);
    nodes->scratch = self->levels;
    nodes->fault = &self->fault;
    if (kernel->order->scans) {
        tree_climb(nodes, terms, call->count, NULL);
        tree_descend(nodes);
        tree_give_prefixes(nodes, 0, call->count, outs, 0);
        return;
    }
    for (uint32_t result = 0; result < kernel->order->result_count; result++) {
        memset(self->outs[result], 0, order_result_size(kernel, result));
    }
    tree_total_rows(nodes, terms, call->count, 1, tree_spare(nodes, 0), outs);
}

static sk_status deliver(const small_launch *self, const launch *call) {
    const sk_order *const order = call->kernel->order;
    for (uint32_t result = 0; !order->scans && result < order->result_count; result++) {
        const uint32_t param = order->results[result].param;
        const sk_stream *const stream = call->operands[param].stream;
        layout_copy_element(stream ? stream->layout.data : call->frame.args[param],
                            self->outs[result], order_result_size(call->kernel, result));
        if (stream != NULL) {
            stream_wrote_on_host(stream);
        }
    }
    int64_t counts[MOST_STREAMS] = {0};
    for (uint32_t index = 0; index < order->push_count; index++) {
        const sk_stream *const stream = call->operands[order->pushes[index].param].stream;
        counts[index] = self->sinks[index].count;
        const size_t count =
            (size_t)(counts[index] < stream->count ? counts[index] : stream->count);
        if (count > 0) {
            memcpy(stream->layout.data, self->pushed[index], count * stream->way.size);
        }
    }
    return order->push_count > 0 ? order_give_counts(call, counts) : SK_OK;
}

bool ordered_run_small(launch *call, sk_target_id target, sk_status *status) {
    const sk_order *const order = call->kernel->order;
    small_launch self;
    if (call->count != call->extent[0] || call->count > ROOM || call->regions[0] != 1 ||
        call->has_chunked || order->result_count > MOST_STREAMS ||
        order->push_count > MOST_STREAMS || !lay_out(&self, call)) {
        return false;
    }
    self.fault.site = 0;
    if (!self.is_direct) {
        run_instances(&self, call, target);
    }
    if (order->result_count > 0) {
        run_tree(&self, call, target);
    }
    if (self.fault.site == 0) {
        *status = deliver(&self, call);
        return true;
    }
    const fault_context context = fault_context_of(call);
    *status = fault_report(&context, &self.fault);
    return true;
}
