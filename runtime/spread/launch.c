/* Runs this rank's share of a launch: the rows that need no halo first, while the halos travel. */
#include "spread/spread.h"

#include "calls/careful.h"
#include "calls/contents.h"
#include "calls/run.h"
#include "calls/target.h"
#include "core/error.h"
#include "core/order.h"
#include "core/part.h"
#include "core/type.h"
#include "cpu/features.h"
#include "device/device.h"
#include "device/residence.h"
#include "spread/job.h"

#include <stdlib.h>

/* Pieces start on a multiple of these, by axis, so that tiles and vectors stay whole. */
static const int64_t piece_steps[4] = {64, 8, 1, 1};

/* After this share of the inner rows, the neighbours' messages have announced themselves. */
#define EARLY_SHARE 8

static bool takes_stream(sk_role role) {
    return role != SK_ROLE_VALUE && role != SK_ROLE_REDUCE && role != SK_ROLE_DOMAIN &&
           role != SK_ROLE_PUSH_COUNT;
}

/* ---- The arguments ---- */

sk_ranks *spread_find_ranks(const sk_kernel *kernel, void *const *args) {
    for (uint32_t param = 0; param < launch_argument_count(kernel); param++) {
        if (takes_stream(kernel->params[param].role) && spread_of(args[param]) != NULL) {
            return spread_of(args[param])->ranks;
        }
    }
    return NULL;
}

/* The padding of a struct may differ between ranks. */
sk_status spread_note_call(sk_ranks *ranks, const sk_kernel *kernel, void *const *args) {
    ranks_note(ranks, kernel->name, strlen(kernel->name));
    for (uint32_t index = 0; index < launch_argument_count(kernel); index++) {
        const sk_param *const param = &kernel->params[index];
        if (args[index] != NULL && takes_stream(param->role)) {
            ERROR_TRY(spread_note_stream(ranks, args[index]));
        } else if (args[index] != NULL && param->role == SK_ROLE_VALUE &&
                   type_scalar_of(param->type) != TYPE_STRUCT) {
            ranks_note(ranks, args[index], sk_type_size(param->type));
        }
    }
    return SK_OK;
}

sk_status spread_conclude_call(sk_ranks *ranks, const sk_kernel *kernel, void *const *args,
                               sk_status status) {
    for (uint32_t param = 0; status == SK_OK && param < launch_argument_count(kernel); param++) {
        const sk_role role = kernel->params[param].role;
        if (takes_stream(role) && !launch_role_is_source(role) && spread_of(args[param]) != NULL) {
            status = residence_settle(spread_of(args[param])->local);
        }
    }
    return ranks_conclude(ranks, status);
}

/* A stream that gets a storage of its own has new addresses. */
static sk_status prepare_writes(launch *call) {
    bool moves = false;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->operands[param].stream != NULL &&
            !launch_role_is_source(call->kernel->params[param].role)) {
            moves |= stream_is_shared(call->operands[param].stream);
            ERROR_TRY(spread_prepare_write(call->frame.args[param]));
        }
    }
    return moves ? launch_bind(call) : SK_OK;
}

/* Each rank writes the identities to its own rows. */
static sk_status run_empty(launch *call, sk_target_id target) {
    sk_stream parts[call->kernel->param_count];
    ERROR_TRY(ranks_agree(call->ranks, NULL));
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_stream *const stream = call->operands[param].stream;
        if (call->kernel->params[param].role == SK_ROLE_REDUCE_STREAM && spread_of(stream)) {
            const sheet own = sheet_of(stream);
            parts[param] = sheet_rows(&own, holding_own(stream));
            ERROR_TRY(stream_read_on_host(&parts[param]));
            call->arrays[param] = parts[param].layout;
            call->operands[param] = (launch_operand){.stream = &parts[param]};
        }
    }
    return launch_run_bound(call, target);
}

/* ---- Planning ---- */

/* The owner of an output computes it. Without one, the owner of an input does. */
static holding choose_cut(const spread_job *job) {
    const int axis = sheet_axis(job->call->frame.extent);
    const int64_t rows = job->call->frame.extent[axis];
    for (int turn = 0; turn < 2; turn++) {
        for (uint32_t param = 0; param < job->call->kernel->param_count; param++) {
            const sk_role role = job_param(job, param)->role;
            if ((turn == 0 ? launch_role_is_output(role) : role == SK_ROLE_IN) &&
                spread_of(job_stream(job, param)) != NULL && !job->call->operands[param].resized &&
                job->call->arrays[param].extent[axis] == rows) {
                return holding_for(job_stream(job, param));
            }
        }
    }
    return holding_even(rows, job->ranks->count);
}

void job_cut(spread_job *job, holding cut) {
    job->axis = sheet_axis(job->call->frame.extent);
    job->cut = cut;
    job->own = holding_of(cut, job->ranks->rank);
    job->row_size = job->call->count / job->call->frame.extent[job->axis];
}

static sk_status find_host_target(spread_job *job) {
    job->host = job->target;
    for (int target = 0; target_is_device(job->target) && target <= SK_TARGET_NEON; target++) {
        if (job->call->kernel->code[target].variant_count > 0 && (cpu_targets() >> target & 1)) {
            job->host = (sk_target_id)target;
        }
    }
    return target_is_device(job->host)
               ? ERROR_SET(SK_ERROR_TARGET,
                           "across ranks the kernel needs the CPU too, and %s has no code for "
                           "this one",
                           job->call->kernel->module->name)
               : SK_OK;
}

/* A device's ordered code gives no terms, and counts positions from 0. */
static sk_status choose_target(spread_job *job) {
    const launch *const call = job->call;
    const sk_order *const order = call->kernel->order;
    if (order != NULL) {
        ERROR_TRY(find_host_target(job));
        job->keeps_terms =
            order->result_count > 0 && (order->scans || !order_takes_one_pass(call) ||
                                        call->kernel->module->math == SK_MATH_STRICT);
        if (job->keeps_terms || !(call->kernel->flags & SK_KERNEL_POSITION_FREE)) {
            job->target = job->host;
        }
    }
    job->where = target_is_device(job->target) ? device_find(job->target, NULL) : NULL;
    job->sources = (exchange){.ranks = job->ranks, .where = job->where};
    return SK_OK;
}

static sk_status plan_output(spread_job *job, uint32_t param) {
    job_operand *const operand = &job->operands[param];
    const sk_stream *const stream = job_stream(job, param);
    const sk_order *const order = job->call->kernel->order;
    operand->is_staged = spread_of(stream) == NULL || (order && order->scans && !stream->packed) ||
                         !holding_is_same(holding_for(stream), job->cut, job->ranks->count);
    operand->rows = operand->home = sheet_of(stream);
    if (!operand->is_staged) {
        return job->where == NULL ? stream_read_on_host(&operand->rows.stream) : SK_OK;
    }
    ERROR_TRY(sheet_make(&operand->rows, stream->type, stream->layout.extent, job->own, false));
    return job_param(job, param)->role == SK_ROLE_INOUT
               ? exchange_add(&job->sources, &operand->rows, job->cut, &operand->home,
                              holding_for(stream))
               : SK_OK;
}

static sk_status plan(spread_job *job) {
    const launch *const call = job->call;
    job_cut(job, choose_cut(job));
    ERROR_TRY(choose_target(job));
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        job->args[param] = call->frame.args[param];
        ERROR_TRY(launch_role_is_output(job_param(job, param)->role) ? plan_output(job, param)
                                                                     : SK_OK);
    }
    ERROR_TRY(sources_plan(job));
    ERROR_TRY(scatters_plan(job));
    ERROR_TRY(pushes_plan(job));
    return results_plan(job);
}

/* ---- Pieces ---- */

static void point_stream(spread_job *job, uint32_t param, span rows) {
    job_operand *const operand = &job->operands[param];
    const sk_role role = job_param(job, param)->role;
    const bool follows = launch_role_is_output(role) ||
                         (role == SK_ROLE_IN && operand->rows.stream.layout.extent[job->axis] > 1);
    operand->piece = follows ? sheet_rows(&operand->rows, rows) : sheet_whole(&operand->rows);
    job->args[param] = &operand->piece;
}

static sk_status run_piece(spread_job *job, span rows) {
    const sk_kernel *const kernel = job->call->kernel;
    sk_shape domain = layout_shape(job->call->frame.extent, 4);
    domain.extent[3 - job->axis] = (size_t)span_length(rows);
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        const sk_role role = kernel->params[param].role;
        if (role == SK_ROLE_IN || launch_role_is_output(role) || launch_role_is_array(role)) {
            point_stream(job, param, rows);
        } else if (role == SK_ROLE_DOMAIN) {
            job->args[param] = &domain;
        }
    }
    pushes_point(job);
    const launch_part part = {job->call, job->axis, rows.lo, results_point(job, rows)};
    ERROR_TRY(pushes_take(job, launch_run_step(kernel, job->args, job->target, NULL, &part)));
    return results_take(job, rows);
}

static sk_status run_rows(spread_job *job, span rows) {
    while (span_length(rows) > 0) {
        const span piece = results_limit_piece(job, rows);
        ERROR_TRY(run_piece(job, piece));
        rows.lo = piece.hi;
    }
    return SK_OK;
}

static span choose_inner(spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    const span nothing = {job->own.lo, job->own.lo};
    if (kernel->scatter_count > 0 || (kernel->flags & SK_KERNEL_PRINTS) ||
        (kernel->order && kernel->order->push_count > 0) || !results_allow_any_order(job)) {
        return nothing;
    }
    const int64_t step = piece_steps[job->axis];
    span inner = sources_find_inner(job);
    inner.lo = inner.lo > job->own.lo ? integer_divide_up(inner.lo, step) * step : inner.lo;
    inner.hi = inner.hi < job->own.hi ? inner.hi / step * step : inner.hi;
    return span_length(inner) > 0 ? inner : nothing;
}

static sk_status run_inner(spread_job *job, span inner) {
    const int64_t step = piece_steps[job->axis];
    const int64_t early = inner.lo + span_length(inner) / EARLY_SHARE / step * step;
    ERROR_TRY(run_rows(job, (span){inner.lo, early}));
    ERROR_TRY(span_length(inner) > 0 ? exchange_advance(&job->sources) : SK_OK);
    return run_rows(job, (span){early, inner.hi});
}

static sk_status run_share(spread_job *job) {
    const span inner = choose_inner(job);
    ERROR_TRY(exchange_start(&job->sources));
    ERROR_TRY(exchange_finish(&job->sources, run_inner(job, inner)));
    sources_note_arrival(job);
    ERROR_TRY(scatters_await_turn(job));
    sk_status status = run_rows(job, (span){job->own.lo, inner.lo});
    status = status == SK_OK ? run_rows(job, (span){inner.hi, job->own.hi}) : status;
    return scatters_hand_on(job, status);
}

/* ---- The whole ---- */

static sk_status deliver_outputs(spread_job *job) {
    for (uint32_t param = 0; param < job->call->kernel->param_count; param++) {
        const job_operand *const operand = &job->operands[param];
        if (operand->is_staged) {
            ERROR_TRY(job_deliver(job, param, &operand->rows, job->cut));
        }
    }
    return SK_OK;
}

sk_status job_deliver(const spread_job *job, uint32_t param, const sheet *from, holding held) {
    const sheet home = sheet_of(job_stream(job, param));
    exchange rows = {.ranks = job->ranks, .where = job->where};
    return exchange_run(
        &rows, exchange_add(&rows, &home, holding_for(job_stream(job, param)), from, held));
}

static sk_status run_job(spread_job *job) {
    const sk_order *const order = job->call->kernel->order;
    ERROR_TRY(plan(job));
    ERROR_TRY(run_share(job));
    ERROR_TRY(order != NULL && order->scans ? scan_finish(job) : results_finish_all(job));
    ERROR_TRY(deliver_outputs(job));
    ERROR_TRY(scatters_deliver(job));
    return pushes_deliver(job);
}

static sk_status run_as_job(launch *call, sk_target_id target) {
    const uint32_t count = call->kernel->param_count;
    void *args[count];
    spread_job job = {.ranks = call->ranks, .call = call, .target = target, .args = args};
    job.sources.ranks = job.ranks;
    job.operands = calloc(count, sizeof *job.operands);
    if (job.operands == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    const sk_status status = exchange_finish(&job.sources, run_job(&job));
    results_discard(&job);
    for (job_operand *operand = job.operands; operand < job.operands + count; operand++) {
        sheet_discard(&operand->rows);
        stream_discard(&operand->copy);
    }
    free(job.operands);
    return status;
}

/* Collisions that only devices must take care of are left to the pieces. */
sk_status spread_run(launch *call, sk_target_id target) {
    ranks_note(call->ranks, call->frame.extent, sizeof call->frame.extent);
    ERROR_TRY(prepare_writes(call));
    if (call->count == 0) {
        return run_empty(call, target);
    }
    ERROR_TRY(launch_check_in_advance(call));
    return careful_is_needed(call, SK_TARGET_SCALAR) ? careful_run(call, target)
                                                     : run_as_job(call, target);
}
