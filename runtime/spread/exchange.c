/* Packed rows on the host are sent and received where they lie. Others pass through a buffer. */
#include "spread/exchange.h"

#include "core/error.h"

#include <stdlib.h>

#define FIRST_ROOM 8

/* One message, or with no data, one copy within this rank. */
typedef struct parcel {
    sk_message message;
    const sheet *to;
    const sheet *from;
    span rows;
    memory_block buffer;
} parcel;

/* ---- Planning ---- */

static sk_status append(exchange *self, parcel **added) {
    if (self->count == self->room) {
        const uint32_t room = self->room > 0 ? 2 * self->room : FIRST_ROOM;
        parcel *const grown = realloc(self->parcels, room * sizeof *grown);
        if (grown == NULL) {
            return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
        }
        self->parcels = grown;
        self->room = room;
    }
    *added = &self->parcels[self->count++];
    return SK_OK;
}

static sheet buffer_of(const parcel *one) {
    const sheet *const like = one->message.is_received ? one->to : one->from;
    return sheet_wrap(&like->stream, like->axis, one->rows, one->buffer.data);
}

static bool is_direct(const exchange *self, const parcel *one, const sk_stream *rows) {
    if (!rows->packed || !(stream_state(rows) & STORAGE_ON_HOST)) {
        return false;
    }
    return !one->message.is_received ||
           (self->where == NULL && !stream_is_anchored(rows) &&
            (one->to == one->from ||
             !overlap_spans_meet(one->to->stream.span, one->from->stream.span)));
}

static sk_status find_room(const exchange *self, parcel *one) {
    const bool is_received = one->message.is_received;
    const sk_stream rows = sheet_rows(is_received ? one->to : one->from, one->rows);
    one->message.size = route_bytes(&rows.way);
    if (is_direct(self, one, &rows)) {
        one->message.data = rows.layout.data;
        return SK_OK;
    }
    ERROR_TRY(memory_allocate(&one->buffer, one->message.size, 1));
    one->message.data = one->buffer.data;
    const sheet packed = buffer_of(one);
    return is_received ? SK_OK : sheet_copy(&packed, one->from, one->rows, NULL);
}

static sk_status add_parcel(exchange *self, const parcel *model, span rows) {
    const bool is_own = model->message.peer == self->ranks->rank;
    if (span_length(rows) == 0 || (is_own && model->to == model->from)) {
        return SK_OK;
    }
    parcel *added = NULL;
    ERROR_TRY(append(self, &added));
    *added = *model;
    added->rows = rows;
    return is_own ? SK_OK : find_room(self, added);
}

/* Cuts wanted rows into those that do not wrap. */
static void unwrap(const sheet *to, holding wanted, int rank, span pieces[2]) {
    const span rows = holding_of(wanted, rank);
    const int64_t end = to->memory != NULL ? to->stream.layout.extent[to->axis] : INT64_MAX;
    pieces[0] = (span){rows.lo, integer_min(rows.hi, end)};
    pieces[1] = (span){0, rows.hi > end ? rows.hi - end : 0};
}

sk_status exchange_add(exchange *self, const sheet *to, holding wanted, const sheet *from,
                       holding held) {
    const int me = self->ranks->rank;
    const span own = holding_of(held, me);
    span mine[2];
    unwrap(to, wanted, me, mine);
    ERROR_TRY(sheet_open(to, mine[0], self->where));
    ERROR_TRY(sheet_open(to, mine[1], self->where));
    if (self->where == NULL && !stream_is_anchored(&to->stream)) {
        ERROR_TRY(stream_read_on_host(&to->stream));
    }
    for (int peer = 0; peer < self->ranks->count; peer++) {
        const span others = holding_of(held, peer);
        span theirs[2];
        unwrap(to, wanted, peer, theirs);
        for (int piece = 0; piece < 2 && (peer == me || held.kind != HOLDING_ALL); piece++) {
            parcel model = {.message = {.peer = peer, .is_received = true}, .to = to, .from = from};
            self->has_traffic |= !span_holds(others, theirs[piece]);
            ERROR_TRY(add_parcel(self, &model, span_meet(mine[piece], others)));
            model.message.is_received = false;
            ERROR_TRY(peer != me ? add_parcel(self, &model, span_meet(theirs[piece], own)) : SK_OK);
        }
    }
    return SK_OK;
}

/* ---- Running ---- */

static sk_status for_messages(exchange *self, const char *(*action)(void *, sk_message *)) {
    for (uint32_t index = 0; self->has_started && index < self->count; index++) {
        sk_message *const message = &self->parcels[index].message;
        if (message->size > 0) {
            ERROR_TRY(ranks_check(self->ranks, action(self->ranks->self, message)));
        }
    }
    return SK_OK;
}

sk_status exchange_start(exchange *self) {
    if (self->has_traffic || !self->ranks->in_pipeline) {
        ERROR_TRY(ranks_agree(self->ranks, NULL));
    }
    self->has_started = true;
    const sk_status status = for_messages(self, self->ranks->transport->start);
    self->has_started = status == SK_OK;
    return status;
}

sk_status exchange_advance(exchange *self) {
    return for_messages(self, self->ranks->transport->advance);
}

/* This rank's own rows are copied before those in buffers, which may replace them. */
static sk_status deliver_all(const exchange *self) {
    for (uint32_t index = 0; index < self->count; index++) {
        const parcel *const one = &self->parcels[index];
        if (one->message.peer == self->ranks->rank) {
            ERROR_TRY(sheet_copy(one->to, one->from, one->rows, self->where));
        } else if (one->message.is_received && one->buffer.data == NULL) {
            stream_wrote_on_host(&one->to->stream);
        }
    }
    for (uint32_t index = 0; index < self->count; index++) {
        const parcel *const one = &self->parcels[index];
        if (one->message.is_received && one->buffer.data != NULL) {
            const sheet packed = buffer_of(one);
            ERROR_TRY(sheet_copy(one->to, &packed, one->rows, self->where));
        }
    }
    return SK_OK;
}

sk_status exchange_finish(exchange *self, sk_status status) {
    const sk_status waited = for_messages(self, self->ranks->transport->finish);
    status = waited != SK_OK ? waited : status;
    status = status == SK_OK ? deliver_all(self) : status;
    for (uint32_t index = 0; index < self->count; index++) {
        memory_release(&self->parcels[index].buffer);
    }
    free(self->parcels);
    *self = (exchange){.ranks = self->ranks, .where = self->where};
    return status;
}

sk_status exchange_run(exchange *self, sk_status status) {
    return exchange_finish(self, status == SK_OK ? exchange_start(self) : status);
}

/* ---- What need not wait ---- */

/* Halos are mostly thin, so each end moves in from its edge by doubling steps. */
static void push_end(span *inner, int64_t *end, int64_t edge, exchange_test *is_local,
                     void *state) {
    const int64_t accepted = *end;
    const int64_t inward = accepted > edge ? 1 : -1;
    for (int64_t distance = 0;
         distance<(accepted - edge) * inward; distance = distance> 0 ? 2 * distance : 1) {
        *end = edge + distance * inward;
        if (is_local(state, *inner)) {
            return;
        }
    }
    *end = accepted;
}

span exchange_find_inner(span all, exchange_test *is_local, void *state) {
    span inner = {all.lo + span_length(all) / 2, all.lo + span_length(all) / 2 + 1};
    if (span_length(all) == 0 || !is_local(state, inner)) {
        return (span){all.lo, all.lo};
    }
    push_end(&inner, &inner.lo, all.lo, is_local, state);
    push_end(&inner, &inner.hi, all.hi, is_local, state);
    return inner;
}
