/* Each rank pushes to a line of its own. The counts then tell where its elements belong. */
#include "spread/job.h"

#include "core/error.h"
#include "core/order.h"

#include <stdlib.h>

static uint32_t count_streams(const spread_job *job) {
    return job->call->kernel->order != NULL ? job->call->kernel->order->push_count : 0;
}

static uint32_t param_of(const spread_job *job, uint32_t index) {
    return job->call->kernel->order->pushes[index].param;
}

/* Room that is never reached takes no memory on the host. */
sk_status pushes_plan(spread_job *job) {
    for (uint32_t index = 0; index < count_streams(job); index++) {
        const sk_ordered_push *const push = &job->call->kernel->order->pushes[index];
        const sk_stream *const stream = job_stream(job, push->param);
        const int64_t instances = span_length(job->own) * job->row_size;
        const int64_t room = push->most > 0 && instances < stream->count / push->most
                                 ? instances * push->most
                                 : stream->count;
        ERROR_TRY(sheet_make(&job->operands[push->param].rows, stream->type,
                             (const int64_t[]){room, 1, 1, 1}, (span){0, room}, false));
    }
    return SK_OK;
}

void pushes_point(spread_job *job) {
    for (uint32_t index = 0; index < count_streams(job); index++) {
        const uint32_t param = param_of(job, index);
        job_operand *const operand = &job->operands[param];
        const int64_t room = operand->rows.stream.count;
        operand->piece =
            sheet_rows(&operand->rows, (span){integer_min(operand->pushed, room), room});
        operand->pushed_by_piece = 0;
        job->args[param] = &operand->piece;
        job->args[param + 1] = &operand->pushed_by_piece;
    }
}

sk_status pushes_take(spread_job *job, sk_status status) {
    for (uint32_t index = 0; index < count_streams(job); index++) {
        job_operand *const operand = &job->operands[param_of(job, index)];
        operand->pushed += (int64_t)operand->pushed_by_piece;
        if (status == SK_ERROR_SHAPE && (int64_t)operand->pushed_by_piece > operand->piece.count) {
            status = SK_OK;
        }
    }
    return status;
}

/* ---- Delivery ---- */

/* Shows this rank's rows of a packed sheet as a line of elements. */
static sheet as_line(const sheet *packed, span rows, int64_t row_size) {
    sheet line = {.stream = sheet_rows(packed, rows), .first = rows.lo * row_size};
    const sk_array array =
        layout_packed(NULL, (const int64_t[]){line.stream.count, 1, 1, 1}, line.stream.way.size);
    const int64_t origin = line.stream.way.first.origin;
    line.stream.way.first = route_leg_of(&array);
    line.stream.way.first.origin = origin;
    return line;
}

/* `spans` has each rank's elements, and then room for as many more spans. */
static sk_status move(const spread_job *job, uint32_t param, span *spans, const sheet *packed) {
    const sk_stream *const stream = job_stream(job, param);
    const holding owners = holding_for(stream);
    const int count = job->ranks->count;
    const int64_t row_size = stream->count / owners.rows;
    for (int rank = 0; rank < count; rank++) {
        const span rows = holding_of(owners, rank);
        spans[count + rank] =
            (span){rows.lo * row_size, integer_min(rows.hi * row_size, spans[count - 1].hi)};
    }
    sheet to = as_line(packed, holding_of(owners, job->ranks->rank), row_size);
    stream_derive(&to.stream);
    sheet from = job->operands[param].rows;
    from.first = spans[job->ranks->rank].lo;
    exchange elements = {.ranks = job->ranks, .where = job->where};
    return exchange_run(&elements, exchange_add(&elements, &to, holding_list(spans + count), &from,
                                                holding_list(spans)));
}

static sk_status move_through_copy(const spread_job *job, uint32_t param, span *spans,
                                   sheet *copy) {
    const sk_stream *const stream = job_stream(job, param);
    const sheet home = sheet_of(stream);
    const span own = holding_of(holding_for(stream), job->ranks->rank);
    if (stream->packed) {
        return move(job, param, spans, &home);
    }
    ERROR_TRY(sheet_make(copy, stream->type, stream->layout.extent, own, false));
    ERROR_TRY(sheet_copy(copy, &home, own, job->where));
    ERROR_TRY(move(job, param, spans, copy));
    return sheet_copy(&home, copy, own, job->where);
}

static sk_status deliver(const spread_job *job, uint32_t param, span *spans, int64_t *total) {
    sk_ranks *const ranks = job->ranks;
    const span own = {0, job->operands[param].pushed};
    ERROR_TRY(ranks_agree(ranks, NULL));
    ERROR_TRY(ranks_check(ranks, ranks->transport->gather(ranks->self, &own, spans, sizeof own)));
    *total = 0;
    for (int rank = 0; rank < ranks->count; rank++) {
        spans[rank] = (span){*total, *total + spans[rank].hi};
        *total = spans[rank].hi;
    }
    if (*total == 0 || *total > job_stream(job, param)->count) {
        return SK_OK;
    }
    sheet copy = {0};
    const sk_status status = move_through_copy(job, param, spans, &copy);
    sheet_discard(&copy);
    return status;
}

sk_status pushes_deliver(spread_job *job) {
    if (count_streams(job) == 0) {
        return SK_OK;
    }
    int64_t totals[count_streams(job)];
    span *const spans = malloc(2 * (size_t)job->ranks->count * sizeof *spans);
    sk_status status = spans != NULL ? SK_OK : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    for (uint32_t index = 0; status == SK_OK && index < count_streams(job); index++) {
        status = deliver(job, param_of(job, index), spans, &totals[index]);
    }
    free(spans);
    return status == SK_OK ? order_give_counts(job->call, totals) : status;
}
