/* Makes, fills, copies and views distributed streams. */
#include "spread/spread.h"

#include "calls/contents.h"
#include "core/error.h"
#include "spread/exchange.h"

#include <stdlib.h>

/* ---- Checks ---- */

sk_status spread_note_stream(sk_ranks *ranks, const sk_stream *stream) {
    const spread *const memory = spread_of(stream);
    if (memory != NULL && memory->ranks != ranks) {
        return ERROR_SET(SK_ERROR_ARGUMENT,
                         "the distributed streams of one call must have one communicator");
    }
    const holding cut = holding_for(stream);
    const int64_t form[] = {(int64_t)stream->type, cut.stored_rows, cut.row_bytes, cut.offset};
    ranks_note(ranks, form, sizeof form);
    ranks_note(ranks, stream->layout.extent, sizeof stream->layout.extent);
    ranks_note(ranks, stream->layout.stride, memory != NULL ? sizeof stream->layout.stride : 0);
    return SK_OK;
}

/* The rule ignores the number of ranks, so that a program which runs on one runs on many. */
static bool keeps_rows(const sk_stream *view) {
    const holding cut = holding_for(view);
    const int64_t bytes = (int64_t)(view->span.end - view->span.start);
    if (cut.offset % cut.row_bytes + bytes <= cut.row_bytes) {
        return true;
    }
    const int64_t grain = integer_common_divisor(cut.stride, cut.row_bytes);
    return cut.offset % grain + bytes - (cut.rows - 1) * cut.stride <= grain;
}

sk_status spread_check_view(const sk_stream *view) {
    if (!view->is_indirect && keeps_rows(view)) {
        return SK_OK;
    }
    return ERROR_SET(SK_ERROR_ARGUMENT,
                     "this view, of shape %s, cannot be distributed: %s; read the stream as a "
                     "gather array instead",
                     stream_describe_shape(view).text,
                     view->is_indirect
                         ? "strides cannot describe it"
                         : "each step along its slowest dimension would lie on several ranks");
}

sk_status spread_prepare_write(sk_stream *stream) {
    ERROR_TRY(contents_unshare(stream));
    if (spread_of(stream) != NULL) {
        spread_of(stream)->is_collected = false;
    }
    return SK_OK;
}

/* ---- Contents ---- */

sk_status spread_fill(sk_stream *stream, const void *value) {
    ERROR_TRY(spread_prepare_write(stream));
    const sheet own = sheet_of(stream);
    const span rows = holding_own(stream);
    if (span_length(rows) == 0) {
        return SK_OK;
    }
    sk_stream part = sheet_rows(&own, rows);
    return contents_fill(&part, value);
}

static sk_status move(sk_ranks *ranks, const sheet *to, holding wanted, const sheet *from,
                      holding held) {
    const bool stays = to->memory != NULL && from->memory != NULL;
    exchange rows = {.ranks = ranks, .where = sheet_home(stays ? from : to)};
    return exchange_run(&rows, exchange_add(&rows, to, wanted, from, held));
}

/* Whether such streams share a storage or are copied may differ between ranks, so no rank waits. */
static sk_status copy_alike(sk_stream *to, const sk_stream *from) {
    ERROR_TRY(spread_prepare_write(to));
    const sheet destination = sheet_of(to);
    const sheet source = sheet_of(from);
    return sheet_copy(&destination, &source, holding_own(to), sheet_home(&source));
}

static bool are_alike(const sk_stream *left, const sk_stream *right) {
    const spread *const own = spread_of(left);
    const spread *const other = spread_of(right);
    return own == NULL || other == NULL ? own == other
                                        : own->ranks == other->ranks && own->rows == other->rows;
}

sk_status spread_copy(sk_stream *to, const sk_stream *from) {
    if (are_alike(to, from) && !to->is_view && !from->is_view) {
        return copy_alike(to, from);
    }
    sk_ranks *const ranks = spread_of(spread_of(to) ? to : from)->ranks;
    ERROR_TRY(spread_note_stream(ranks, to));
    ERROR_TRY(spread_note_stream(ranks, from));
    ERROR_TRY(spread_prepare_write(to));
    const sheet destination = sheet_of(to);
    sheet source;
    ERROR_TRY(sheet_show(&source, from));
    const sk_status status = move(ranks, &destination, holding_for(to), &source, holding_for(from));
    sheet_discard(&source);
    return status;
}

sk_status spread_copy_to_temporary(sk_stream *temporary, const sk_stream *from) {
    ERROR_TRY(
        spread_own(temporary, spread_of(from)->ranks, from->type, sk_stream_shape(from), false));
    return spread_copy(temporary, from);
}

/* ---- For libstreammpi ---- */

typedef struct stream_form {
    sk_type type;
    int64_t extent[4];
    int64_t rank;
} stream_form;

static sk_status compare_with_first(sk_ranks *ranks, const sk_stream *stream) {
    stream_form own = {.type = stream->type, .rank = stream->rank};
    memcpy(own.extent, stream->layout.extent, sizeof own.extent);
    stream_form first = own;
    ranks_note(ranks, __func__, sizeof __func__);
    ERROR_TRY(ranks_agree(ranks, NULL));
    ERROR_TRY(
        ranks_check(ranks, ranks->transport->broadcast(ranks->self, &first, sizeof first, 0)));
    if (own.type != first.type) {
        return ERROR_SET(SK_ERROR_TYPE, "rank 0 asks for a stream of %s, but another for one of %s",
                         stream_describe_type(first.type).text,
                         stream_describe_type(own.type).text);
    }
    return memcmp(&own, &first, sizeof own) == 0
               ? SK_OK
               : ERROR_SET(SK_ERROR_SHAPE, "rank 0 asks for the shape %s, but another for %s",
                           layout_describe(first.extent, (int)first.rank).text,
                           stream_describe_shape(stream).text);
}

static sk_status make_stream(sk_stream *stream, sk_ranks *ranks, sk_type type, sk_shape shape) {
    if (stream == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    ERROR_TRY(stream_outline(stream, type, shape));
    ERROR_TRY(compare_with_first(ranks, stream));
    return spread_own(stream, ranks, type, shape, true);
}

sk_stream *sk_ranks_stream_new(const char *function, sk_ranks *ranks, sk_type type,
                               sk_shape shape) {
    sk_stream *const stream = calloc(1, sizeof *stream);
    const sk_status status = ranks_conclude(ranks, make_stream(stream, ranks, type, shape));
    if (error_publish(function, status) == SK_OK) {
        return stream;
    }
    sk_stream_free(stream);
    return NULL;
}

/* An empty view has no storage, and so seems not to be distributed. */
static sk_status check_distributed(const sk_stream *stream, bool is_written) {
    ERROR_TRY(contents_check_stream(stream, is_written));
    return spread_of(stream) != NULL || stream->count == 0
               ? SK_OK
               : ERROR_SET(SK_ERROR_ARGUMENT, "the stream is not distributed");
}

static sk_status wrap_array(sheet *wrapped, const sk_stream *stream, span rows, void *array) {
    *wrapped = sheet_wrap(stream, sheet_axis(stream->layout.extent), rows, array);
    return array == NULL && wrapped->stream.count > 0
               ? ERROR_SET(SK_ERROR_ARGUMENT, "the data is a null pointer")
               : SK_OK;
}

static sk_status move_whole(sk_stream *stream, void *array, int root, bool is_written) {
    ERROR_TRY(check_distributed(stream, is_written));
    if (stream->count == 0) {
        return SK_OK;
    }
    sk_ranks *const ranks = spread_of(stream)->ranks;
    if (root < 0 || root >= ranks->count) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the root is %d, but the ranks are 0 to %d", root,
                         ranks->count - 1);
    }
    const holding parts = holding_for(stream);
    const holding whole = holding_one(parts.rows, root);
    sheet wrapped;
    ranks_note(ranks, (const int[]){root, is_written}, sizeof(int[2]));
    ERROR_TRY(spread_note_stream(ranks, stream));
    ERROR_TRY(wrap_array(&wrapped, stream, holding_of(whole, ranks->rank), array));
    ERROR_TRY(is_written ? spread_prepare_write(stream) : SK_OK);
    const sheet own = sheet_of(stream);
    return is_written ? move(ranks, &own, parts, &wrapped, whole)
                      : move(ranks, &wrapped, whole, &own, parts);
}

sk_status sk_ranks_move_whole(const char *function, sk_stream *stream, void *array, int root,
                              bool is_written) {
    const sk_status status = move_whole(stream, array, root, is_written);
    return error_publish(
        function, spread_of(stream) ? ranks_conclude(spread_of(stream)->ranks, status) : status);
}

static sk_status move_part(sk_stream *stream, void *array, bool is_written) {
    ERROR_TRY(check_distributed(stream, is_written));
    if (stream->count == 0) {
        return SK_OK;
    }
    const span rows = holding_own(stream);
    sheet wrapped;
    ERROR_TRY(wrap_array(&wrapped, stream, rows, array));
    ERROR_TRY(is_written ? spread_prepare_write(stream) : SK_OK);
    const sheet own = sheet_of(stream);
    return is_written ? sheet_copy(&own, &wrapped, rows, sheet_home(&own))
                      : sheet_copy(&wrapped, &own, rows, NULL);
}

sk_status sk_ranks_move_part(const char *function, sk_stream *stream, void *array,
                             bool is_written) {
    return error_publish(function, move_part(stream, array, is_written));
}

static sk_status find_part(const sk_stream *stream, sk_shape *origin, sk_shape *shape) {
    ERROR_TRY(check_distributed(stream, false));
    if (origin == NULL || shape == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the origin or the shape is a null pointer");
    }
    const span rows = stream->count > 0 ? holding_own(stream) : (span){0, 0};
    const int axis = span_length(rows) > 0 ? sheet_axis(stream->layout.extent) : stream->rank - 1;
    const int index = stream->rank - 1 - axis;
    *origin = (sk_shape){.rank = stream->rank};
    *shape = sk_stream_shape(stream);
    origin->extent[index] = (size_t)integer_min(rows.lo, stream->layout.extent[axis]);
    shape->extent[index] = (size_t)span_length(rows);
    return SK_OK;
}

sk_status sk_ranks_find_part(const char *function, const sk_stream *stream, sk_shape *origin,
                             sk_shape *shape) {
    return error_publish(function, find_part(stream, origin, shape));
}

static sk_status conclude_for(const spread *memory, sk_status status) {
    return ranks_conclude(memory->ranks, status);
}

void spread_announce(void) {
    static const distributed_functions functions = {.run = spread_run,
                                                    .copy = spread_copy,
                                                    .copy_to_temporary = spread_copy_to_temporary,
                                                    .fill = spread_fill,
                                                    .unshare = spread_unshare,
                                                    .check_view = spread_check_view,
                                                    .are_alike = are_alike,
                                                    .conclude = conclude_for,
                                                    .release = spread_release};
    distributed = &functions;
}
