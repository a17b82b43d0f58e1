/* Queues calls, and runs them: fused, in chains, or one by one. */
#include "pipeline/queue.h"

#include "calls/run.h"
#include "core/error.h"
#include "pipeline/chain.h"
#include "spread/spread.h"

#include <stdalign.h>
#include <stdlib.h>

/* ---- Calls ---- */

static size_t data_size(const sk_param *param) {
    const size_t size = param->role == SK_ROLE_VALUE ? sk_type_size(param->type) : 0;
    return (size + alignof(int64_t) - 1) / alignof(int64_t) * alignof(int64_t);
}

sk_status queue_make_call(queued_call **made, const sk_kernel *kernel, uint32_t at) {
    const size_t head = sizeof(queued_call) + kernel->param_count * sizeof(queued_argument);
    size_t size = head;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        size += data_size(&kernel->params[param]);
    }
    queued_call *const call = *made = malloc(size);
    if (call == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    *call = (queued_call){.kernel = kernel, .at = at};
    char *data = (char *)call + head;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        const bool is_domain = kernel->params[param].role == SK_ROLE_DOMAIN;
        call->arguments[param] =
            (queued_argument){.data = is_domain ? (void *)&call->domain : data};
        data += data_size(&kernel->params[param]);
    }
    return SK_OK;
}

void queue_free_call(queued_call *call) {
    for (uint32_t param = 0; call != NULL && param < call->kernel->param_count; param++) {
        value_release(call->arguments[param].before);
        value_release(call->arguments[param].after);
    }
    free(call);
}

void queue_arguments(const queued_call *call, void **args) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const queued_argument *const argument = &call->arguments[param];
        value *const v = argument->after != NULL ? argument->after : argument->before;
        if (v == NULL) {
            args[param] = argument->data;
        } else if (queue_role_is_scalar_result(call->kernel->params[param].role)) {
            args[param] = value_stream(v)->layout.data;
        } else {
            args[param] = value_stream(v);
        }
    }
}

uint32_t queue_count_uses(queued_call *const *calls, uint32_t count, const value *v) {
    uint32_t uses = 0;
    for (queued_call *const *call = calls; call < calls + count; call++) {
        for (uint32_t param = 0; param < (*call)->kernel->param_count; param++) {
            const queued_argument *const argument = &(*call)->arguments[param];
            uses += argument->before == v || argument->after == v;
        }
    }
    return uses;
}

static sk_status blame(sk_run *run, const queued_call *call, sk_status status) {
    if (status == SK_OK || run_has_named_place(run)) {
        return status;
    }
    error_draft("%s: %s", call->kernel->name, error_drafted());
    return run_fail_at(run, call->at, status);
}

/* Scalar results are small, and get their memory at once. */
static sk_status check(sk_run *run, queued_call *call) {
    const sk_kernel *const kernel = call->kernel;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (queue_role_is_scalar_result(kernel->params[param].role)) {
            ERROR_TRY(value_place_scalar(run, call->arguments[param].after));
        }
    }
    void *args[kernel->param_count + 1];
    queue_arguments(call, args);
    return launch_try(kernel, args, &call->domain);
}

sk_status queue_add(sk_run *run, queued_call *call) {
    sk_status status = blame(run, call, check(run, call));
    if (status == SK_OK && run->queued == RUN_QUEUE_LENGTH) {
        status = queue_run(run, RUN_QUEUE_LENGTH / 2);
    }
    if (status != SK_OK) {
        queue_free_call(call);
        return status;
    }
    run->queue[run->queued++] = call;
    return call->kernel->flags & SK_KERNEL_PRINTS ? queue_run(run, 0) : SK_OK;
}

/* ---- Memory ---- */

sk_status queue_store_sources(sk_run *run, queued_call *const *calls, uint32_t count) {
    for (queued_call *const *call = calls; call < calls + count; call++) {
        for (uint32_t param = 0; param < (*call)->kernel->param_count; param++) {
            value *const source = (*call)->arguments[param].before;
            if (source != NULL) {
                ERROR_TRY(
                    value_store(run, source,
                                run->device != NULL &&
                                    source->holders > queue_count_uses(calls, count, source)));
            }
        }
    }
    return SK_OK;
}

/* Whether each instance reads its own element of the value, and nothing else ever reads it. */
static bool is_used_up(const queued_call *call, const value *source) {
    uint32_t uses = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        uses += call->arguments[param].before == source &&
                (role == SK_ROLE_IN || role == SK_ROLE_INOUT);
    }
    return source->holders == uses;
}

/* A result that starts as a copy of `old` would overwrite any other input before that is read. */
static void vacate_inputs(const queued_call *call, const value *old, bool vacated) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const queued_argument *const argument = &call->arguments[param];
        const value *const source = argument->before;
        if (source != NULL && source->memory != NULL && source->memory->occupant == source) {
            source->memory->is_vacated =
                vacated && (old == NULL || source == old) && is_used_up(call, source);
        }
    }
}

static sk_status place_result(sk_run *run, queued_call *call, uint32_t param, bool is_chained) {
    const queued_argument *const argument = &call->arguments[param];
    value *const result = argument->after;
    value *const old = argument->before;
    if (result == NULL || result->state == VALUE_VIEW || result->memory != NULL) {
        return SK_OK;
    }
    if (old != NULL && !is_chained) {
        return value_inherit(run, result, old,
                             old->memory != NULL && old->memory->occupant == old &&
                                 old->holders == queue_count_uses(&call, 1, old));
    }
    vacate_inputs(call, old, launch_role_is_output(call->kernel->params[param].role));
    const sk_status status = value_place(run, result);
    vacate_inputs(call, old, false);
    return status;
}

/* What is updated in place chooses first, so that no other result takes its memory. */
sk_status queue_place_results(sk_run *run, queued_call *call, const bool *chained) {
    for (int turn = 0; turn < 2; turn++) {
        for (uint32_t param = 0; param < call->kernel->param_count; param++) {
            if ((call->arguments[param].before != NULL) == (turn == 0) &&
                (chained == NULL || chained[param])) {
                ERROR_TRY(place_result(run, call, param, chained != NULL));
            }
        }
    }
    return SK_OK;
}

/* ---- Running ---- */

/* Whether the call has results, and later calls read them all. It then names their streams. */
static bool hands_on_results(const sk_run *run, const queued_call *call, sk_stream **keepers) {
    bool hands_on = run->device != NULL && run->ranks == NULL && call->kernel->fold_count > 0;
    for (uint32_t param = 0; hands_on && param < call->kernel->param_count; param++) {
        value *const result = call->arguments[param].after;
        if (launch_role_is_result(call->kernel->params[param].role)) {
            keepers[param] = value_stream(result);
            hands_on = keepers[param]->storage != NULL && keepers[param]->is_whole &&
                       keepers[param]->count == 1 && !stream_is_shared(keepers[param]) &&
                       queue_count_uses(run->queue, run->queued, result) > 1;
        }
    }
    return hands_on;
}

static sk_status run_alone(sk_run *run, queued_call *call) {
    ERROR_TRY(queue_store_sources(run, &call, 1));
    ERROR_TRY(queue_place_results(run, call, NULL));
    void *args[call->kernel->param_count + 1];
    sk_stream *keepers[call->kernel->param_count + 1];
    queue_arguments(call, args);
    ERROR_TRY(run->ranks != NULL ? spread_note_call(run->ranks, call->kernel, args) : SK_OK);
    return launch_run(call->kernel, args, hands_on_results(run, call, keepers) ? keepers : NULL,
                      run->ranks);
}

static void retire(sk_run *run, uint32_t count) {
    for (uint32_t index = 0; index < count; index++) {
        queued_call *const call = run->queue[index];
        for (uint32_t param = 0; param < call->kernel->param_count; param++) {
            value *const result = call->arguments[param].after;
            if (result != NULL && result->memory != NULL) {
                result->state = VALUE_STORED;
            }
        }
        queue_free_call(call);
    }
    run->queued -= count;
    memmove(run->queue, run->queue + count, run->queued * sizeof(queued_call *));
}

sk_status queue_run(sk_run *run, uint32_t left) {
    ERROR_TRY(fusion_apply(run));
    while (run->queued > left) {
        chain_outcome chained = {0};
        sk_status status = chain_run(run, &chained);
        if (status == SK_OK && chained.length == 0) {
            status = run_alone(run, run->queue[0]);
        }
        ERROR_TRY(blame(run, run->queue[chained.culprit], status));
        retire(run, chained.length > 0 ? chained.length : 1);
    }
    return SK_OK;
}

void queue_abandon(sk_run *run) {
    retire(run, run->queued);
}
