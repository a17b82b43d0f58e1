/* Blocks that need those before them. Threads take them in turn, and each publishes its totals and
 * counts before it waits for any others. So a block's second pass finds it still in the cache, and
 * no thread waits for more than another's first pass. */
#include "cpu/blocks.h"

#include "core/integer.h"
#include "cpu/cache.h"

#include <sched.h>

#define CACHE_LINE 64
#define OPEN_SINK_BYTES (512 << 10)
#define SPINS_BEFORE_YIELDING 2000

/* ---- Waiting ---- */

static void pause_after(int spins) {
    if (spins > SPINS_BEFORE_YIELDING) {
        sched_yield();
        return;
    }
#if defined(__x86_64__)
    __builtin_ia32_pause();
#endif
}

/* Returns false if the launch has failed before the worker's own block. */
static bool await_block(const block_worker *worker, int64_t block) {
    const block_pass *const pass = worker->pass;
    for (int spins = 0; !atomic_load_explicit(&pass->ready[block], memory_order_acquire);
         spins += spins <= SPINS_BEFORE_YIELDING) {
        if (atomic_load_explicit(&pass->failed, memory_order_relaxed) < worker->block) {
            return false;
        }
        pause_after(spins);
    }
    return true;
}

static bool catch_up(block_worker *worker) {
    const block_pass *const pass = worker->pass;
    const sk_order *const order = pass->call->kernel->order;
    for (; worker->seen < worker->block; worker->seen++) {
        if (!await_block(worker, worker->seen)) {
            return false;
        }
        for (uint32_t index = 0; index < order->push_count; index++) {
            worker->sinks[index].before += pass->counts[worker->seen * order->push_count + index];
        }
        if (order->scans) {
            tree_note_earlier(&worker->nodes, (tree_span){pass->totals, worker->seen, 0});
        }
    }
    return true;
}

/* Puts elements in an output from number `first` on, as far as they fit. */
static void deliver(const block_pass *pass, uint32_t param, int64_t first, int64_t count,
                    const char *from) {
    const launch_operand *const operand = &pass->call->operands[param];
    const sk_stream *const stream = operand->stream;
    const size_t size = stream->way.size;
    count = integer_min(count, layout_count(stream->layout.extent) - first);
    if (count <= 0) {
        return;
    }
    if (operand->staged || (stream->packed && !pass->streaming)) {
        memcpy((char *)pass->call->arrays[param].data + (size_t)first * size, from,
               (size_t)count * size);
    } else {
        route_write(&stream->way, first, count, from);
    }
}

/* ---- Pushes ---- */

int64_t block_sink_room(const block_pass *pass, uint32_t index) {
    const sk_kernel *const kernel = pass->call->kernel;
    const sk_ordered_push *const push = &kernel->order->pushes[index];
    return push->most ? integer_min(pass->chunk, pass->call->count) * push->most
                      : OPEN_SINK_BYTES / (int64_t)sk_type_size(kernel->params[push->param].type);
}

static void drain(sk_sink *sink) {
    block_sink *const own = (block_sink *)sink;
    block_worker *const worker = own->worker;
    const uint32_t param = worker->call.kernel->order->pushes[own->index].param;
    if (catch_up(worker)) {
        deliver(worker->pass, param, own->before + own->drained, sink->count,
                worker->call.arrays[param].data);
    }
    own->drained += sink->count;
    sink->count = 0;
}

void block_start_sink(block_worker *worker, uint32_t index, char *room) {
    sk_array *const arrays = worker->call.arrays + worker->call.kernel->order->pushes[index].param;
    worker->sinks[index] = (block_sink){.sink.drain = drain, .worker = worker, .index = index};
    arrays[0].data = room;
    arrays[0].extent[0] = block_sink_room(worker->pass, index);
    arrays[1].data = &worker->sinks[index].sink;
}

/* ---- Scans ---- */

/* A result that the tree cannot write as it is goes by way of the room for its terms. */
static void write_prefixes(block_worker *worker, int64_t first, int64_t count) {
    const block_pass *const pass = worker->pass;
    const launch *const call = pass->call;
    const sk_order *const order = call->kernel->order;
    char *outs[order->result_count];
    bool streaming = pass->streaming;
    for (uint32_t result = 0; result < order->result_count; result++) {
        const uint32_t param = order->results[result].param;
        char *const own = (char *)call->arrays[param].data;
        const bool is_direct =
            block_is_packed(call, param) && (!pass->streaming || (uintptr_t)own % CACHE_LINE == 0);
        outs[result] = is_direct ? own + (size_t)first * order_result_size(call->kernel, result)
                                 : worker->terms[result];
        streaming = streaming && is_direct;
    }
    tree_descend(&worker->nodes, (tree_span){outs, 0, 0}, streaming);
    for (uint32_t result = 0; result < order->result_count; result++) {
        if (outs[result] == worker->terms[result]) {
            deliver(pass, order->results[result].param, first, count, outs[result]);
        }
    }
    if (streaming) {
        cache_finish_streaming();
    }
}

void block_finish_in_order(block_worker *worker, int64_t first, int64_t count) {
    const block_pass *const pass = worker->pass;
    const sk_order *const order = pass->call->kernel->order;
    for (uint32_t index = 0; index < order->push_count; index++) {
        pass->counts[worker->block * order->push_count + index] =
            worker->sinks[index].drained + worker->sinks[index].sink.count;
    }
    atomic_store_explicit(&pass->ready[worker->block], true, memory_order_release);
    for (uint32_t index = 0; index < order->push_count; index++) {
        drain(&worker->sinks[index].sink);
        worker->sinks[index].drained = 0;
    }
    if (order->scans && catch_up(worker)) {
        write_prefixes(worker, first, count);
    }
}
