/* What a kernel sends to main memory besides its streams.
 *
 * Pushes, and stores to scatter arrays, collect in a buffer, where those that follow each other in
 * memory become one put. Updates collect in queues, where those of one scalar
 * combine, and the PPE applies the rest. */
#ifndef STREAMRT_SPU_OUTBOX_H
#define STREAMRT_SPU_OUTBOX_H

#include "../ops_scatter.h"
#include "cache.h"

#define SK_SPU_OUTBOX_BYTES 4096
#define SK_SPU_OUTBOX_TAG 5

/* ---- Stores ---- */

struct sk_spu_outbox {
    char *bytes;
    uint64_t address; /* of the run that has not left yet */
    uint32_t start;
    uint32_t end;
};

/* The fence keeps two stores to one element in their order. */
static void sk_spu_flush(sk_spu_outbox *outbox) {
    const sk_spu_transfer how = {SK_SPU_PUT_FENCED, SK_SPU_OUTBOX_TAG};
    sk_spu_move_run(how, outbox->bytes + outbox->start, outbox->address,
                    outbox->end - outbox->start);
    outbox->start = outbox->end = sk_spu_round_up(outbox->end, SK_SPU_QUADWORD);
}

/* `size` is at most a quadword. No put ever splits what is aligned to its size. */
SK_RARE void sk_spu_send(const sk_frame *frame, int64_t address, const void *from, uint32_t size) {
    sk_spu_outbox *const outbox = ((const sk_spu_frame *)frame)->outbox;
    const bool is_full = outbox->end > SK_SPU_OUTBOX_BYTES - 3 * SK_SPU_QUADWORD;
    if (is_full || outbox->start == outbox->end ||
        (uint64_t)address != outbox->address + (outbox->end - outbox->start)) {
        sk_spu_flush(outbox);
        if (is_full) {
            sk_spu_wait(1U << SK_SPU_OUTBOX_TAG);
            outbox->end = 0;
        }
        outbox->address = (uint64_t)address;
        outbox->start = outbox->end += sk_spu_within_quadword(outbox->address);
    }
    __builtin_memcpy(outbox->bytes + outbox->end, from, size);
    outbox->end += size;
}

#define sk_send(T, frame, address, ...)                                                            \
    do {                                                                                           \
        const T sk_values[] = {__VA_ARGS__};                                                       \
        sk_spu_send(frame, address, sk_values, sizeof sk_values);                                  \
    } while (0)

/* ---- Updates ---- */

/* The state of a queue. Each offset has one place among those held, where its terms combine until
 * another wants the place. So a small array costs the PPE one update for each scalar and job. */
typedef struct sk_spu_route {
    uint64_t address; /* of the PPE's queue */
    uint32_t number;
    uint32_t term_size;
    uint32_t last_place; /* one less than a power of two */
    uint32_t *offsets;
    sk_cell *terms;
    sk_queue *leaving;
} sk_spu_route;

#define SK_SPU_NO_OFFSET 0xffffffffU

/* Returns when the PPE has done what was asked. */
static void sk_spu_ask(uint32_t number, uint32_t count) {
    sk_spu_wait(~0U);
    spu_write_out_mbox(sk_spu_request(number, count));
    spu_read_in_mbox();
}

static void sk_spu_send_updates(const sk_spu_route *route) {
    const sk_spu_transfer how = {SK_SPU_PUT, SK_SPU_OUTBOX_TAG};
    sk_queue *const queue = route->leaving;
    sk_spu_move_run(how, (char *)queue->offsets, route->address,
                    queue->count * (uint32_t)sizeof *queue->offsets);
    sk_spu_move_run(how, (char *)&queue->terms, route->address + offsetof(sk_queue, terms),
                    queue->count * route->term_size);
    sk_spu_ask(route->number, queue->count);
    queue->count = 0;
}

static void sk_spu_evict(const sk_spu_route *route, uint32_t place) {
    sk_queue *const queue = route->leaving;
    if (route->offsets[place] == SK_SPU_NO_OFFSET) {
        return;
    }
    queue->offsets[queue->count] = route->offsets[place];
    __builtin_memcpy((char *)&queue->terms + queue->count * route->term_size, &route->terms[place],
                     route->term_size);
    if (++queue->count == SK_QUEUE_LENGTH) {
        sk_spu_send_updates(route);
    }
}

/* Defines the `drain` of a queue whose terms, of type T, combine by a function. */
#define SK_SPU_DEFINE_DRAIN(name, combine, T)                                                      \
    static void name(sk_queue *queue) {                                                            \
        const sk_spu_route *const route = (const sk_spu_route *)queue->state;                      \
        for (uint32_t i = 0; i < queue->count; i++) {                                              \
            const uint32_t place = queue->offsets[i] & route->last_place;                          \
            sk_cell *const held = &route->terms[place];                                            \
            if (route->offsets[place] == queue->offsets[i]) {                                      \
                held->T = combine(held->T, queue->terms.T[i]);                                     \
            } else {                                                                               \
                sk_spu_evict(route, place);                                                        \
                route->offsets[place] = queue->offsets[i];                                         \
                held->T = queue->terms.T[i];                                                       \
            }                                                                                      \
        }                                                                                          \
        queue->count = 0;                                                                          \
    }

static void sk_spu_close_queue(sk_queue *queue) {
    const sk_spu_route *const route = (const sk_spu_route *)queue->state;
    queue->drain(queue);
    for (uint32_t place = 0; place <= route->last_place; place++) {
        sk_spu_evict(route, place);
    }
    if (route->leaving->count > 0) {
        sk_spu_send_updates(route);
    }
}

/* ---- Pushes ---- */

/* Stands for the sk_sink of order.h, which is on the PPE. */
typedef struct sk_spu_sink {
    int64_t count;
    const sk_frame *frame;
    uint32_t param;
} sk_spu_sink;

/* `spare` is a line of the local store. */
static void sk_spu_open_sink(sk_spu_sink *sink, const sk_frame *frame, uint32_t param,
                             char *spare) {
    const uint64_t address = (uint64_t)sk_address_of(frame, param);
    const sk_spu_transfer how = {SK_SPU_GET, SK_SPU_OUTBOX_TAG};
    spare += sk_spu_within_quadword(address);
    sk_spu_move_run(how, spare, address, sizeof sink->count);
    sk_spu_wait(1U << SK_SPU_OUTBOX_TAG);
    __builtin_memcpy(&sink->count, spare, sizeof sink->count);
    sink->frame = frame;
    sink->param = param;
}

static void sk_spu_report_sink(const sk_spu_sink *sink) {
    sk_send(int64_t, sink->frame, sk_address_of(sink->frame, sink->param), sink->count);
}

SK_RARE void sk_drain(int64_t *count) {
    const sk_spu_sink *const sink = (const sk_spu_sink *)count;
    sk_spu_report_sink(sink);
    sk_spu_flush(((const sk_spu_frame *)sink->frame)->outbox);
    sk_spu_ask(SK_SPU_SINK + sink->param, 0);
    *count = 0;
}

#endif
