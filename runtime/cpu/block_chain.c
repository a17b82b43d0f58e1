/* Blocks that need those before them. Threads take them in turn, and each publishes its totals and
 * counts before it waits for any others. So a block's second pass finds it still in the cache, and
 * no thread waits for more than another's first pass. */
#include "cpu/blocks.h"

#include "core/integer.h"
#include "cpu/cache.h"

#include <sched.h>

#if defined(__SSE2__)
#include <emmintrin.h>
#endif

#define CACHE_LINE 64
#define OPEN_SINK_BYTES (512 << 10)
#define PIECE 1024 /* of a block's prefixes, which stays in the first cache until it is copied */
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
        if (order->scans && pass->totals != NULL) {
            tree_note_earlier(&worker->nodes, (tree_span){pass->totals, worker->seen, 0});
        }
    }
    return true;
}

/* ---- Writing, during which the memory is also kept busy with the thread's next block ---- */

/* Where that block is likely to lie in the first input that has at least `size` bytes for each
 * instance; or 0. */
static uintptr_t find_next_input(const block_worker *worker, size_t size) {
    const block_pass *const pass = worker->pass;
    const launch *const call = pass->call;
    const int64_t next = worker->block + pass->threads;
    for (uint32_t param = 0; next < pass->blocks && param < call->kernel->param_count; param++) {
        const size_t own = sk_type_size(call->kernel->params[param].type);
        if (call->kernel->params[param].role == SK_ROLE_IN && own >= size &&
            block_is_packed(call, param)) {
            return (uintptr_t)call->arrays[param].data + (size_t)(next * pass->chunk) * own;
        }
    }
    return 0;
}

/* Copies bytes `done` to `end` of an array. With `is_last` false, it stops at the last whole line.
 * Gives where it stopped. */
static size_t copy_past_cache(char *to, const char *from, size_t done, size_t end, bool is_last,
                              uintptr_t wanted) {
#if defined(__SSE2__)
    const size_t head =
        (size_t)integer_min((int64_t)(-(uintptr_t)(to + done) % CACHE_LINE), (int64_t)(end - done));
    memcpy(to + done, from + done, head);
    for (done += head; done + CACHE_LINE <= end; done += CACHE_LINE) {
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): it may lie past its array. */
        __builtin_prefetch(wanted ? (const void *)(wanted + done) : from + done, 0, 2);
        for (size_t at = done; at < done + CACHE_LINE; at += sizeof(__m128i)) {
            _mm_stream_si128((void *)(to + at), _mm_loadu_si128((const void *)(from + at)));
        }
    }
#else
    (void)wanted;
#endif
    memcpy(to + done, from + done, is_last ? end - done : 0);
    return is_last ? end : done;
}

/* Puts elements in an output from number `first` on, as far as they fit. */
static void deliver(const block_worker *worker, uint32_t param, int64_t first, int64_t count,
                    const char *from) {
    const launch *const call = worker->pass->call;
    const sk_stream *const stream = call->operands[param].stream;
    const size_t size = stream->way.size;
    count = integer_min(count, stream->count - first);
    if (count <= 0) {
        return;
    }
    if (!stream->packed && !call->operands[param].staged) {
        route_write(&stream->way, first, count, from);
        return;
    }
    char *const to = (char *)call->arrays[param].data + (size_t)first * size;
    if (worker->pass->streaming) {
        copy_past_cache(to, from, 0, (size_t)count * size, true, find_next_input(worker, size));
    } else {
        memcpy(to, from, (size_t)count * size);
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
        deliver(worker, param, own->before + own->drained, sink->count,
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

static char *output_at(const launch *call, uint32_t result, int64_t first) {
    return (char *)call->arrays[call->kernel->order->results[result].param].data +
           (size_t)first * order_result_size(call->kernel, result);
}

/* Only whole lines can be stored past the cache, and the tree's vectors may lie across them. */
static void stream_by_pieces(block_worker *worker, int64_t first, int64_t count, int64_t ahead) {
    const launch *const call = worker->pass->call;
    const uint32_t results = call->kernel->order->result_count;
    size_t done[results];
    memset(done, 0, sizeof done);
    for (int64_t start = 0; start < count; start += PIECE) {
        const int64_t end = integer_min(start + PIECE, count);
        tree_give_prefixes(&worker->nodes, start, end - start, (tree_span){worker->terms, 0, 0},
                           ahead);
        for (uint32_t result = 0; result < results; result++) {
            done[result] = copy_past_cache(
                output_at(call, result, first), worker->terms[result], done[result],
                (size_t)end * order_result_size(call->kernel, result), end == count, 0);
        }
    }
}

/* Results that the tree cannot write where they lie go by way of the room for their terms. */
static void write_prefixes(block_worker *worker, int64_t first, int64_t count) {
    const block_pass *const pass = worker->pass;
    const launch *const call = pass->call;
    const sk_order *const order = call->kernel->order;
    tree *const nodes = &worker->nodes;
    char *outs[order->result_count];
    bool packed = true;
    uintptr_t bits = 0;
    for (uint32_t result = 0; result < order->result_count; result++) {
        outs[result] = output_at(call, result, first);
        packed = packed && block_is_packed(call, order->results[result].param);
        bits |= (uintptr_t)outs[result];
    }
    const uintptr_t next = find_next_input(worker, order_result_size(call->kernel, 0));
    const int64_t ahead = next ? (int64_t)(next - (uintptr_t)nodes->levels[0].bases[0]) : 0;
    tree_descend(nodes);
    if (packed && pass->streaming && bits % CACHE_LINE != 0) {
        stream_by_pieces(worker, first, count, ahead);
        return;
    }
    nodes->frame->streaming = packed && pass->streaming;
    tree_give_prefixes(nodes, 0, count, (tree_span){packed ? outs : worker->terms, 0, 0}, ahead);
    nodes->frame->streaming = false;
    for (uint32_t result = 0; !packed && result < order->result_count; result++) {
        deliver(worker, order->results[result].param, first, count, worker->terms[result]);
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
    if (order->scans && pass->totals != NULL && catch_up(worker)) {
        write_prefixes(worker, first, count);
    }
    if (pass->streaming) {
        cache_finish_streaming();
    }
}
