/* Each rank writes to a whole copy of a scatter array, and the owner of each row merges the copies.
 * For updates a copy starts as identities. For stores it starts as the array, and the owner takes
 * what has changed. Where neither is right, the ranks take turns on one copy. */
#include "spread/job.h"

#include "calls/careful.h"
#include "core/error.h"
#include "core/fold.h"
#include "cpu/drain.h"

/* A replicated array has an owner for each so many bytes, so a small one takes few messages. */
#define BYTES_PER_OWNER 65536

typedef struct merger {
    const spread_job *job;
    const sk_scatter *scatter;
    holding owners;
    span own;
    sheet merged;
    sheet old;
    sheet arrived;
} merger;

static const sk_scatter *end_of(const sk_kernel *kernel) {
    return kernel->scatters + kernel->scatter_count;
}

/* The first update of an array, or null if the kernel never makes one. */
static const sk_update *update_of(const sk_kernel *kernel, const sk_scatter *scatter) {
    for (uint32_t index = 0; index < kernel->update_count; index++) {
        if (kernel->updates[index].param == scatter->param) {
            return &kernel->updates[index];
        }
    }
    return NULL;
}

/* The bytes that are compared as one; 0 for updates that are joined. Under -strict, one instance's
 * updates must start from the old value. */
static size_t grain_of(const spread_job *job, const sk_scatter *scatter) {
    const sk_kernel *const kernel = job->call->kernel;
    const size_t size = sk_type_size(job_param(job, scatter->param)->type);
    if (scatter->stores) {
        return scatter->grain > 0 ? scatter->grain : size;
    }
    return scatter->in_order || update_of(kernel, scatter) == NULL ? size : 0;
}

static bool needs_relay(const spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    bool needs = (kernel->flags & SK_KERNEL_IN_ORDER) != 0;
    for (const sk_scatter *scatter = kernel->scatters; scatter < end_of(kernel); scatter++) {
        needs |= scatter->stores && scatter->grain == 0 &&
                 !(scatter->apart && launch_writes_apart(job->call));
    }
    return needs;
}

/* ---- Before the pieces ---- */

static void clear(const spread_job *job, const sk_scatter *scatter, const sk_stream *copy) {
    const sk_update *const update = update_of(job->call->kernel, scatter);
    if (scatter->scalar_count == 0) {
        drain_loops_for(update)->clear(
            copy->layout.data, (int64_t)(route_bytes(&copy->way) / sk_type_size(update->type)));
    }
    for (int64_t index = 0; scatter->scalar_count > 0 && index < copy->count; index++) {
        char *const element = (char *)copy->layout.data + (size_t)index * copy->way.size;
        for (uint32_t scalar = 0; scalar < scatter->scalar_count; scalar++) {
            fold_store(&scatter->scalars[scalar], element, fold_start(&scatter->scalars[scalar]));
        }
    }
}

static sk_status plan_copy(spread_job *job, const sk_scatter *scatter) {
    job_operand *const operand = &job->operands[scatter->param];
    const sk_stream *const stream = job_stream(job, scatter->param);
    const holding held = holding_for(stream);
    ERROR_TRY(sheet_make(&operand->rows, stream->type, stream->layout.extent, (span){0, held.rows},
                         false));
    operand->home = sheet_of(stream);
    if (stream->count == 0) {
        return SK_OK;
    }
    if (!job->is_relayed && grain_of(job, scatter) == 0) {
        clear(job, scatter, &operand->rows.stream);
        return SK_OK;
    }
    const holding wanted = job->is_relayed ? holding_one(held.rows, 0) : holding_all(held.rows);
    return exchange_add(&job->sources, &operand->rows, wanted, &operand->home, held);
}

sk_status scatters_plan(spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    job->is_relayed = kernel->scatter_count > 0 && needs_relay(job);
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        ERROR_TRY(plan_copy(job, &kernel->scatters[index]));
    }
    return SK_OK;
}

/* ---- Relays ---- */

static sk_status relay(const spread_job *job, bool is_received) {
    const sk_kernel *const kernel = job->call->kernel;
    const int peer = job->ranks->rank + (is_received ? -1 : 1);
    for (uint32_t index = 0; peer >= 0 && peer < job->ranks->count && index < kernel->scatter_count;
         index++) {
        const sk_stream *const copy = &job->operands[kernel->scatters[index].param].rows.stream;
        sk_message message = {copy->layout.data, route_bytes(&copy->way), peer, is_received, NULL};
        ERROR_TRY(ranks_pass(job->ranks, &message, 1));
    }
    return SK_OK;
}

static sk_status bring_to_host(const spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        ERROR_TRY(stream_read_on_host(&job->operands[kernel->scatters[index].param].rows.stream));
    }
    return SK_OK;
}

sk_status scatters_await_turn(spread_job *job) {
    ERROR_TRY(job->is_relayed ? ranks_agree(job->ranks, NULL) : SK_OK);
    return job->is_relayed ? relay(job, true) : SK_OK;
}

sk_status scatters_hand_on(spread_job *job, sk_status status) {
    status = status == SK_OK ? bring_to_host(job) : status;
    ERROR_TRY(job->is_relayed ? relay(job, false) : SK_OK);
    return status;
}

/* ---- Merging ---- */

static inline void take_changes(char *merged, const char *old, const char *copy, size_t bytes,
                                size_t grain) {
    for (size_t at = 0; at < bytes; at += grain) {
        if (memcmp(copy + at, old + at, grain) != 0) {
            memcpy(merged + at, copy + at, grain);
        }
    }
}

static void merge(const merger *self, const char *copy) {
    const sk_scatter *const scatter = self->scatter;
    const sk_stream *const merged = &self->merged.stream;
    const size_t bytes = route_bytes(&merged->way);
    const size_t grain = grain_of(self->job, scatter);
    if (grain == sizeof(float)) { /* a constant makes the comparison one instruction */
        take_changes(merged->layout.data, self->old.stream.layout.data, copy, bytes, sizeof(float));
    } else if (grain > 0) {
        take_changes(merged->layout.data, self->old.stream.layout.data, copy, bytes, grain);
    } else if (scatter->scalar_count == 0) {
        const sk_update *const update = update_of(self->job->call->kernel, scatter);
        drain_loops_for(update)->merge(merged->layout.data, copy,
                                       (int64_t)(bytes / sk_type_size(update->type)));
    }
    for (uint32_t scalar = 0; grain == 0 && scalar < scatter->scalar_count; scalar++) {
        fold_join(&scatter->scalars[scalar], merged->layout.data, copy, merged->count,
                  merged->way.size);
    }
}

static sk_message message_of(const sheet *rows, span part, int peer, bool is_received) {
    sk_message message = {.peer = peer, .is_received = is_received};
    if (span_length(part) > 0) {
        const sk_stream view = sheet_rows(rows, part);
        message.data = view.layout.data;
        message.size = route_bytes(&view.way);
    }
    return message;
}

/* In each round every rank sends to another one, so that it holds one further share at a time. */
static sk_status merge_all(const merger *self) {
    sk_ranks *const ranks = self->job->ranks;
    const sheet *const copy = &self->job->operands[self->scatter->param].rows;
    ERROR_TRY(ranks_agree(ranks, NULL));
    if (span_length(self->own) > 0) {
        merge(self, sheet_rows(copy, self->own).layout.data);
    }
    for (int round = 1; round < ranks->count; round++) {
        const int to = (ranks->rank + round) % ranks->count;
        const int from = (ranks->rank + ranks->count - round) % ranks->count;
        sk_message messages[] = {message_of(&self->arrived, self->own, from, true),
                                 message_of(copy, holding_of(self->owners, to), to, false)};
        ERROR_TRY(ranks_pass(ranks, messages, 2));
        if (span_length(self->own) > 0) {
            merge(self, self->arrived.stream.layout.data);
        }
    }
    return SK_OK;
}

static sk_status merge_and_deliver(merger *self) {
    const uint32_t param = self->scatter->param;
    const sk_stream *const stream = job_stream(self->job, param);
    const sheet *const home = &self->job->operands[param].home;
    ERROR_TRY(sheet_make(&self->merged, stream->type, stream->layout.extent, self->own, false));
    ERROR_TRY(sheet_make(&self->arrived, stream->type, stream->layout.extent, self->own, false));
    ERROR_TRY(sheet_copy(&self->merged, home, self->own, NULL));
    if (grain_of(self->job, self->scatter) > 0) {
        ERROR_TRY(sheet_make(&self->old, stream->type, stream->layout.extent, self->own, false));
        ERROR_TRY(sheet_copy(&self->old, &self->merged, self->own, NULL));
    }
    ERROR_TRY(merge_all(self));
    return job_deliver(self->job, param, &self->merged, self->owners);
}

static sk_status deliver(const spread_job *job, const sk_scatter *scatter) {
    const sk_stream *const stream = job_stream(job, scatter->param);
    merger self = {.job = job, .scatter = scatter, .owners = holding_for(stream)};
    if (job->is_relayed) {
        return job_deliver(job, scatter->param, &job->operands[scatter->param].rows,
                           holding_one(self.owners.rows, job->ranks->count - 1));
    }
    const int64_t owners = 1 + (int64_t)route_bytes(&stream->way) / BYTES_PER_OWNER;
    if (spread_of(stream) == NULL) {
        self.owners = holding_even(self.owners.rows, (int)integer_min(owners, job->ranks->count));
    }
    self.own = holding_of(self.owners, job->ranks->rank);
    const sk_status status = merge_and_deliver(&self);
    sheet_discard(&self.merged);
    sheet_discard(&self.old);
    sheet_discard(&self.arrived);
    return status;
}

sk_status scatters_deliver(spread_job *job) {
    const sk_kernel *const kernel = job->call->kernel;
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        const sk_scatter *const scatter = &kernel->scatters[index];
        ERROR_TRY(job_stream(job, scatter->param)->count > 0 ? deliver(job, scatter) : SK_OK);
    }
    return SK_OK;
}
