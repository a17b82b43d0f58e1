/* Takes the results of each piece, or makes them from its terms, and delivers them at the end. */
#include "spread/job.h"

#include "core/error.h"
#include "spread/spread.h"
#include "spread/track.h"

#include <omp.h>
#include <stdlib.h>

/* A piece has about so many terms for each thread, which then stay in the cache. */
#define TERMS_PER_THREAD 65536

typedef struct job_results {
    climber *joiner;
    int64_t most_rows; /* of a piece that leaves terms */
    node_arrays terms;
    node_arrays sorted; /* the same, box by box */
    uint32_t track_count;
    track tracks[];
} job_results;

static bool scans(const spread_job *job) {
    return job->call->kernel->order != NULL && job->call->kernel->order->scans;
}

/* ---- Planning ---- */

static track *track_of(const spread_job *job, uint32_t result) {
    for (uint32_t index = 0; index < job->results->track_count; index++) {
        if (track_has(&job->results->tracks[index], result)) {
            return &job->results->tracks[index];
        }
    }
    return NULL;
}

static sk_status plan_terms(spread_job *job) {
    job_results *const self = job->results;
    const int64_t wanted = (int64_t)TERMS_PER_THREAD * omp_get_max_threads() / job->row_size;
    self->most_rows = integer_power_of_two_down(integer_max(wanted, 1));
    const int64_t count = integer_min(self->most_rows, span_length(job->own)) * job->row_size;
    const bool sorts = self->track_count > 1 || self->tracks[0].width > 1;
    ERROR_TRY(nodes_make_arrays(&self->terms, job->call->kernel, count, false));
    return sorts ? nodes_make_arrays(&self->sorted, job->call->kernel, count, false) : SK_OK;
}

sk_status results_plan(spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    const uint32_t count = nodes_count_results(kernel);
    if (count == 0) {
        return SK_OK;
    }
    job_results *const self = job->results = calloc(1, sizeof *self + count * sizeof(track));
    if (self == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    if (scans(job)) {
        return nodes_make_arrays(&self->terms, kernel, 0, false);
    }
    ERROR_TRY(kernel->order != NULL ? nodes_make_climber(&self->joiner, job, 1) : SK_OK);
    for (uint32_t result = 0; result < count; result++) {
        if (track_of(job, result) == NULL) {
            ERROR_TRY(track_make(&self->tracks[self->track_count++], job, self->joiner,
                                 job->call->arrays[nodes_result_param(kernel, result)].extent));
        }
    }
    return job->keeps_terms ? plan_terms(job) : SK_OK;
}

void results_discard(spread_job *job) {
    job_results *const self = job->results;
    if (self == NULL) {
        return;
    }
    for (uint32_t index = 0; index < self->track_count; index++) {
        track_discard(&self->tracks[index]);
    }
    nodes_free_climber(self->joiner);
    nodes_discard_arrays(&self->terms);
    nodes_discard_arrays(&self->sorted);
    free(self);
}

bool results_allow_any_order(const spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    if (job->results == NULL || scans(job)) {
        return true;
    }
    for (uint32_t index = 0; index < job->results->track_count; index++) {
        const track *const one = &job->results->tracks[index];
        if (one->side > 1 && one->extent[job->axis] > 1) {
            return false;
        }
    }
    return kernel->order == NULL && kernel->module->math != SK_MATH_STRICT;
}

/* ---- Pieces ---- */

span results_limit_piece(const spread_job *job, span rows) {
    const job_results *const self = job->results;
    if (self != NULL && self->most_rows > 0) {
        rows.hi = integer_min(rows.hi, (rows.lo / self->most_rows + 1) * self->most_rows);
    }
    for (int64_t before = 0; self != NULL && before != rows.hi;) {
        before = rows.hi;
        for (const track *one = self->tracks; one < self->tracks + self->track_count; one++) {
            const bool takes_bands = rows.lo % one->side == 0 && span_length(rows) >= one->side;
            rows.hi = takes_bands ? rows.hi / one->side * one->side
                                  : integer_min(rows.hi, (rows.lo / one->side + 1) * one->side);
        }
    }
    return rows;
}

static void point_result(spread_job *job, uint32_t result, span rows) {
    const uint32_t param = nodes_result_param(job->call->kernel, result);
    track *const one = track_of(job, result);
    const tree_span room = track_room(one, rows);
    char *const data =
        room.bases[result] + (size_t)room.first * nodes_result_size(job->call->kernel, result);
    job->args[param] = data;
    if (job_param(job, param)->role == SK_ROLE_REDUCE_STREAM) {
        const span bands = {0, integer_max(span_length(rows) / one->side, 1)};
        job->operands[param].piece =
            sheet_wrap(job_stream(job, param), job->axis, bands, data).stream;
        job->args[param] = &job->operands[param].piece;
    }
}

/* The terms of a scan go to its outputs, in whose place the prefixes are then made. */
char *const *results_point(spread_job *job, span rows) {
    const sk_kernel *const kernel = job->call->kernel;
    for (uint32_t result = 0; job->results != NULL && result < nodes_count_results(kernel);
         result++) {
        if (scans(job)) {
            job->results->terms.bases[result] =
                job->operands[nodes_result_param(kernel, result)].piece.layout.data;
        } else {
            point_result(job, result, rows);
        }
    }
    return job->results != NULL && job->keeps_terms ? job->results->terms.bases : NULL;
}

/* Copies terms from the order of the piece to that of its boxes. */
static void sort_terms(char *to, const char *from, size_t size, const int64_t piece[4],
                       const int64_t box[4]) {
    const int64_t boxes[4] = {piece[0] / box[0], piece[1] / box[1], piece[2] / box[2],
                              piece[3] / box[3]};
    const int64_t box_bytes = layout_count(box) * (int64_t)size;
    const int64_t run_bytes = box[0] * (int64_t)size;
    int64_t row[4] = {0};
    do {
        const int64_t which[4] = {0, row[1] / box[1], row[2] / box[2], row[3] / box[3]};
        const int64_t within[4] = {0, row[1] % box[1], row[2] % box[2], row[3] % box[3]};
        layout_copy_run(to + layout_index(which, boxes) * box_bytes +
                            layout_index(within, box) * (int64_t)size,
                        box_bytes, from, run_bytes, boxes[0], (size_t)run_bytes);
        from += boxes[0] * run_bytes;
    } while (layout_advance(row, piece, 1));
}

static char *const *terms_by_box(const spread_job *job, const track *one, span rows) {
    const job_results *const self = job->results;
    if (self->sorted.bases == NULL) {
        return self->terms.bases;
    }
    int64_t piece[4];
    int64_t box[4];
    for (int axis = 0; axis < 4; axis++) {
        piece[axis] = axis == job->axis ? span_length(rows) : job->call->frame.extent[axis];
        box[axis] = integer_min(job->call->frame.extent[axis] / one->extent[axis], piece[axis]);
    }
    for (uint32_t result = 0; result < nodes_count_results(job->call->kernel); result++) {
        sort_terms(self->sorted.bases[result], self->terms.bases[result],
                   nodes_result_size(job->call->kernel, result), piece, box);
    }
    return self->sorted.bases;
}

static span terms_of(const track *one, span rows) {
    const int64_t first = rows.lo % one->side * one->row_terms;
    return (span){first, first + span_length(rows) * one->row_terms};
}

static void climb(const spread_job *job, track *one, span rows) {
    tree *const nodes = &job->results->joiner->nodes;
    const int64_t count = integer_min(span_length(rows), one->side) * one->row_terms;
    tree_span from = {terms_by_box(job, one, rows), 0, count};
    if (track_is_whole(one, rows)) {
        tree_total_rows(nodes, from, count, span_length(rows) / one->side * one->width, from,
                        track_room(one, rows));
        return;
    }
    for (span rest = terms_of(one, rows); span_length(rest) > 0;) {
        const span node = nodes_first_of(job, rest);
        tree_total_rows(nodes, from, span_length(node), one->width, from, track_room(one, rows));
        track_push(one, rows.lo, node);
        from.first += span_length(node);
        rest.lo = node.hi;
    }
}

sk_status results_take(spread_job *job, span rows) {
    job_results *const self = job->results;
    if (self == NULL) {
        return SK_OK;
    }
    for (track *one = self->tracks; one < self->tracks + self->track_count; one++) {
        if (job->keeps_terms) {
            climb(job, one, rows);
        } else if (!track_is_whole(one, rows)) {
            track_push(one, rows.lo, terms_of(one, rows));
        }
    }
    return nodes_check_climber(self->joiner, job);
}

/* ---- The end ---- */

static sk_status share_scalar(const spread_job *job, uint32_t result) {
    sk_ranks *const ranks = job->ranks;
    const size_t size = nodes_result_size(job->call->kernel, result);
    char *const total = track_of(job, result)->kept.bases[result];
    ERROR_TRY(ranks_check(
        ranks, ranks->transport->broadcast(ranks->self, total, size, track_find_rank(job, 0))));
    memcpy(job->call->frame.args[nodes_result_param(job->call->kernel, result)], total, size);
    return SK_OK;
}

/* A result with one band has rows along another axis, and one rank keeps them all. */
static sk_status deliver_stream(const spread_job *job, uint32_t result, span *keepers) {
    const uint32_t param = nodes_result_param(job->call->kernel, result);
    const track *const one = track_of(job, result);
    const int axis = sheet_axis(one->extent);
    holding held = holding_one(one->extent[axis], track_find_rank(job, 0));
    for (int rank = 0; one->extent[job->axis] > 1 && rank < job->ranks->count; rank++) {
        const span rows = holding_of(job->cut, rank);
        keepers[rank] =
            (span){integer_divide_up(rows.lo, one->side), integer_divide_up(rows.hi, one->side)};
        held = holding_list(keepers);
    }
    const sheet kept = sheet_wrap(job_stream(job, param), axis, holding_of(held, job->ranks->rank),
                                  one->kept.bases[result]);
    return job_deliver(job, param, &kept, held);
}

static bool is_scalar(const spread_job *job, uint32_t result) {
    return job_param(job, nodes_result_param(job->call->kernel, result))->role == SK_ROLE_REDUCE;
}

static sk_status finish(const spread_job *job, span *keepers) {
    job_results *const self = job->results;
    const uint32_t count = nodes_count_results(job->call->kernel);
    ERROR_TRY(ranks_agree(job->ranks, NULL));
    for (uint32_t index = 0; index < self->track_count; index++) {
        ERROR_TRY(track_join_ranks(&self->tracks[index]));
    }
    for (uint32_t result = 0; result < count; result++) {
        ERROR_TRY(is_scalar(job, result) ? share_scalar(job, result) : SK_OK);
    }
    ERROR_TRY(nodes_check_climber(self->joiner, job));
    for (uint32_t result = 0; result < count; result++) {
        ERROR_TRY(is_scalar(job, result) ? SK_OK : deliver_stream(job, result, keepers));
    }
    return SK_OK;
}

/* The launch has written this rank's results to the caller's variables, and they are replaced. */
sk_status spread_join_scalars(launch *call, sk_ranks *ranks) {
    void *args[call->kernel->param_count];
    spread_job job = {.ranks = ranks, .call = call, .args = args};
    job_cut(&job, holding_even(call->frame.extent[sheet_axis(call->frame.extent)], ranks->count));
    sk_status status = results_plan(&job);
    if (status == SK_OK && span_length(job.own) > 0) {
        results_point(&job, job.own);
        for (uint32_t result = 0; result < nodes_count_results(call->kernel); result++) {
            const uint32_t param = nodes_result_param(call->kernel, result);
            memcpy(args[param], call->frame.args[param], nodes_result_size(call->kernel, result));
        }
        status = results_take(&job, job.own);
    }
    status = status == SK_OK ? results_finish_all(&job) : status;
    results_discard(&job);
    return status;
}

sk_status results_finish_all(spread_job *job) {
    if (job->results == NULL) {
        return SK_OK;
    }
    span *const keepers = malloc((size_t)job->ranks->count * sizeof *keepers);
    const sk_status status =
        keepers != NULL ? finish(job, keepers) : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    free(keepers);
    return status;
}
