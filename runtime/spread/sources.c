/* Fetches the rows that a rank's share reads and does not hold. */
#include "spread/job.h"

#include "calls/contents.h"
#include "calls/view.h"
#include "core/error.h"
#include "spread/spread.h"

#include <stdlib.h>

/* A share with fewer instances is done before its halo could arrive. */
#define FEWEST_OVERLAPPED 65536

#define MOST_FLAGS 64

/* ---- What is read ---- */

void sources_find_rows(const launch *call, const sk_box *box, span *rows) {
    const sk_kernel *const kernel = call->kernel;
    const int axis = sheet_axis(call->frame.extent);
    sk_box reach[kernel->param_count];
    memset(reach, 0, sizeof reach);
    if (kernel->reach != NULL) {
        kernel->reach(&call->frame, box, reach);
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (call->operands[param].stream == NULL) {
            continue;
        }
        const int64_t *const extent = call->arrays[param].extent;
        const int own = sheet_axis(extent);
        rows[param] = (span){0, extent[own]};
        if (kernel->params[param].role == SK_ROLE_GATHER) {
            rows[param] = own < kernel->params[param].rank
                              ? (span){reach[param].lo[own], reach[param].hi[own]}
                              : rows[param];
        } else if (extent[axis] > 1 && !call->operands[param].resized) {
            rows[param] = (span){box->lo[axis], box->hi[axis]};
        }
    }
}

static void find_rows(const spread_job *job, span share, span *rows) {
    sk_box box = {0};
    memcpy(box.hi, job->call->frame.extent, sizeof box.hi);
    box.lo[job->axis] = share.lo;
    box.hi[job->axis] = share.hi;
    memset(rows, 0, job->call->kernel->param_count * sizeof *rows);
    if (span_length(share) > 0) {
        sources_find_rows(job->call, &box, rows);
    }
}

static bool is_local(void *state, span share) {
    const spread_job *const job = state;
    span rows[job->call->kernel->param_count];
    find_rows(job, share, rows);
    for (uint32_t param = 0; param < job->call->kernel->param_count; param++) {
        const job_operand *const operand = &job->operands[param];
        if (operand->is_staged && job_param(job, param)->role == SK_ROLE_INOUT) {
            return false;
        }
        if (operand->is_fetched &&
            !span_holds(holding_of(operand->held, job->ranks->rank), rows[param])) {
            return false;
        }
    }
    return true;
}

span sources_find_inner(spread_job *job) {
    const bool pays =
        job->sources.count > 0 && span_length(job->own) * job->row_size >= FEWEST_OVERLAPPED;
    return pays ? exchange_find_inner(job->own, is_local, job) : (span){job->own.lo, job->own.lo};
}

/* ---- Arrays that were collected ---- */

static bool is_wanted_whole(const sk_ranks *ranks, const source_need *need) {
    const holding held = holding_for(need->stream);
    for (int rank = 0; rank < ranks->count; rank++) {
        if (span_length(need->wanted[rank]) < held.rows) {
            return false;
        }
    }
    return ranks->count > 1 && need->stream->is_whole && need->stream->packed;
}

/* A rank may write its own part without the others, so they must all be asked. */
sk_status sources_skip_collected(sk_ranks *ranks, source_need *needs, uint32_t count) {
    uint64_t stale = 0;
    bool asks = false;
    for (uint32_t index = 0; index < count && index < MOST_FLAGS; index++) {
        source_need *const need = &needs[index];
        need->collects = need->stream != NULL && is_wanted_whole(ranks, need);
        asks |= need->collects;
        stale |= (uint64_t)(need->collects && !spread_of(need->stream)->is_collected) << index;
    }
    ERROR_TRY(asks ? ranks_agree(ranks, &stale) : SK_OK);
    for (uint32_t index = 0; index < count && index < MOST_FLAGS; index++) {
        needs[index].is_here = needs[index].collects && !(stale >> index & 1);
    }
    return SK_OK;
}

/* What the launch writes as well is about to change. */
void sources_note_arrival(const spread_job *job) {
    const launch *const call = job->call;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (job->operands[param].collects) {
            job->operands[param].rows.memory->is_collected = true;
        }
    }
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        spread *const memory = spread_of(call->operands[param].stream);
        if (memory != NULL && !launch_role_is_source(job_param(job, param)->role)) {
            memory->is_collected = false;
        }
    }
}

/* ---- Planning ---- */

/* Only outputs are written while the pieces run. */
static bool is_overwritten(const spread_job *job, uint32_t source) {
    for (uint32_t param = 0;
         job->call->operands[source].aliased && param < job->call->kernel->param_count; param++) {
        if (launch_role_is_output(job_param(job, param)->role) && !job->operands[param].is_staged &&
            overlap_spans_meet(job_stream(job, param)->span, job_stream(job, source)->span)) {
            return true;
        }
    }
    return false;
}

/* A CPU would copy all of a gather array whose rows are not packed. */
static bool needs_copy(const spread_job *job, uint32_t param) {
    const sk_stream *const stream = job_stream(job, param);
    return spread_of(stream) != NULL && ((job_param(job, param)->role == SK_ROLE_GATHER &&
                                          stream->layout.stride[0] != (int64_t)stream->way.size) ||
                                         is_overwritten(job, param));
}

/* Brook's input of another size is collected, and then seen through a view. */
static sk_status resize(spread_job *job, uint32_t param) {
    const sk_stream *const stream = job_stream(job, param);
    sk_stream whole = {0};
    sk_status status = spread_of(stream) ? stream_make_temporary(&whole, stream) : SK_OK;
    status = status == SK_OK && spread_of(stream) ? spread_copy(&whole, stream) : status;
    const view_request request = {.kind = VIEW_RESIZE,
                                  .shape = layout_shape(job->call->frame.extent, 4)};
    if (status == SK_OK) {
        status =
            view_make(&job->operands[param].copy, spread_of(stream) ? &whole : stream, &request);
    }
    stream_discard(&whole);
    return status;
}

static bool joins_may_read(const sk_kernel *kernel, uint32_t param) {
    bool combines = false;
    for (uint32_t fold = 0; fold < kernel->fold_count; fold++) {
        combines |= kernel->folds[fold].op == SK_FOLD_COMBINED;
    }
    return combines && kernel->params[param].role == SK_ROLE_GATHER;
}

/* A combiner may subscript by its partial results, which the host joins with the whole's arrays. */
static sk_status collect_for_joins(spread_job *job, uint32_t param) {
    sk_stream *const copy = &job->operands[param].copy;
    ERROR_TRY(stream_make_temporary(copy, job_stream(job, param)));
    if (copy->count == 0) {
        return launch_stage(job->call, param);
    }
    job->call->arrays[param] = copy->layout;
    return contents_copy(copy, job_stream(job, param), NULL);
}

static sk_status show_source(spread_job *job, uint32_t param, const sk_stream **shown) {
    job_operand *const operand = &job->operands[param];
    const sk_stream *const stream = *shown = job_stream(job, param);
    if (job->call->operands[param].resized) {
        ERROR_TRY(resize(job, param));
        *shown = &operand->copy;
    } else if (joins_may_read(job->call->kernel, param)) {
        ERROR_TRY(collect_for_joins(job, param));
        *shown = &operand->copy;
    } else if (stream->count > 0 && needs_copy(job, param)) {
        ERROR_TRY(spread_copy_to_temporary(&operand->copy, stream));
        *shown = &operand->copy;
    }
    operand->held = holding_for(*shown);
    return sheet_show(&operand->rows, *shown);
}

/* The table has a span for each rank, parameter by parameter. */
static void fill_table(const spread_job *job, span *table) {
    const uint32_t count = job->call->kernel->param_count;
    span rows[count];
    for (int rank = 0; rank < job->ranks->count; rank++) {
        find_rows(job, holding_of(job->cut, rank), rows);
        for (uint32_t param = 0; param < count; param++) {
            table[param * (size_t)job->ranks->count + (size_t)rank] = rows[param];
        }
    }
}

static sk_status plan_with_table(spread_job *job, span *table) {
    const uint32_t count = job->call->kernel->param_count;
    source_need needs[count];
    fill_table(job, table);
    for (uint32_t param = 0; param < count; param++) {
        const sk_stream *shown = NULL;
        if (launch_role_is_source(job_param(job, param)->role)) {
            ERROR_TRY(show_source(job, param, &shown));
        }
        needs[param] = (source_need){.stream = spread_of(shown) && shown->count > 0 ? shown : NULL,
                                     .wanted = table + param * (size_t)job->ranks->count};
    }
    ERROR_TRY(sources_skip_collected(job->ranks, needs, count));
    for (uint32_t param = 0; param < count; param++) {
        job_operand *const operand = &job->operands[param];
        const source_need *const need = &needs[param];
        operand->collects = need->collects;
        operand->is_fetched = need->stream != NULL && !need->is_here;
        if (need->stream != NULL) {
            ERROR_TRY(sources_fetch(&job->sources, &operand->rows, need));
        }
    }
    return SK_OK;
}

sk_status sources_fetch(exchange *halos, const sheet *rows, const source_need *need) {
    const holding held = holding_for(need->stream);
    if (halos->where != NULL && rows->memory->local->host.size == 0) { /* no buffer is empty */
        ERROR_TRY(sheet_open(rows, (span){held.rows - 1, held.rows}, halos->where));
    }
    return exchange_add(halos, rows, holding_list(need->wanted), rows,
                        need->is_here ? holding_all(held.rows) : held);
}

sk_status sources_plan(spread_job *job) {
    span *const table =
        malloc(job->call->kernel->param_count * (size_t)job->ranks->count * sizeof *table);
    const sk_status status =
        table != NULL ? plan_with_table(job, table) : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    free(table);
    return status;
}
