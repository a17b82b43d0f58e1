/* The start and the end of a pipeline: from the caller's streams to slots, and back. */
#include "pipeline/run.h"

#include "calls/contents.h"
#include "calls/run.h"
#include "calls/target.h"
#include "core/error.h"
#include "core/fault.h"
#include "device/device.h"
#include "pipeline/queue.h"
#include "spread/ranks.h"

#include <inttypes.h>
#include <stdlib.h>

bool run_has_named_place(const sk_run *run) {
    return run->has_named_place || (run->ranks != NULL && run->ranks->has_failed);
}

sk_status run_fail_at(sk_run *run, uint32_t at, sk_status status) {
    if (!run_has_named_place(run)) {
        const sk_place *const place = &run->kernel->pipeline->places[at];
        error_draft("%s:%" PRIu32 ": %s", place->file, place->line, error_drafted());
        run->has_named_place = true;
    }
    return status;
}

static bool same_shape(const sk_shape *left, const sk_shape *right) {
    return left->rank == right->rank &&
           memcmp(left->extent, right->extent, sizeof left->extent) == 0;
}

sk_status run_renew(sk_run *run, sk_slot *slot, value_state state) {
    if (run->outline.type != slot->info->type || !same_shape(&run->outlined, &slot->shape)) {
        run->outlined.rank = 0;
        ERROR_TRY(stream_outline(&run->outline, slot->info->type, slot->shape));
        run->outlined = slot->shape;
    }
    value *made = NULL;
    ERROR_TRY(value_make(&made, state, &run->outline));
    made->wish = slot->wish;
    value_release(slot->held);
    slot->held = made;
    return SK_OK;
}

static bool is_stream(sk_role role) {
    return role == SK_ROLE_IN || launch_role_is_output(role);
}

/* ---- The start ---- */

static sk_status check_argument(const sk_param *param, const void *argument) {
    if (argument == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "'%s' is a null pointer", param->name);
    }
    return is_stream(param->role) ? launch_check_stream(param, argument) : SK_OK;
}

static sk_status find_overlap(const sk_kernel *kernel, void *const *args, uint32_t left,
                              uint32_t right, bool *overlaps) {
    sk_stream scalars[2];
    const sk_stream *streams[2];
    for (int side = 0; side < 2; side++) {
        const uint32_t param = side == 0 ? left : right;
        streams[side] = is_stream(kernel->params[param].role) ? args[param] : &scalars[side];
        if (streams[side] == &scalars[side]) {
            ERROR_TRY(stream_wrap(&scalars[side], kernel->params[param].type, sk_shape1(1), NULL,
                                  args[param]));
        }
    }
    return stream_find_overlap(streams[0], streams[1], overlaps);
}

/* From here on no two slots share memory, unless both are only read. */
static sk_status separate(sk_run *run, void *const *args, uint32_t written, uint32_t other) {
    const sk_param *const params = run->kernel->params;
    const bool is_source = params[other].role == SK_ROLE_IN;
    bool overlaps = false;
    if (params[other].role == SK_ROLE_VALUE ||
        (is_source ? !is_stream(params[written].role) : other <= written)) {
        return SK_OK;
    }
    ERROR_TRY(find_overlap(run->kernel, args, written, other, &overlaps));
    if (overlaps && !is_source) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "'%s' and '%s' are both written, but they overlap",
                         params[written].name, params[other].name);
    }
    value *const source = run->slots[other].held;
    return overlaps && source->memory->is_read_only ? value_move_out(run, source) : SK_OK;
}

static sk_status adopt(sk_run *run, sk_slot *slot, sk_role role, sk_stream *stream) {
    buffer *adopted = NULL;
    slot->shape = sk_stream_shape(stream);
    ERROR_TRY(run_renew(run, slot, role == SK_ROLE_OUT ? VALUE_ZERO : VALUE_STORED));
    ERROR_TRY(value_adopt(run, stream, &adopted, role == SK_ROLE_OUT ? NULL : slot->held));
    adopted->is_read_only = role == SK_ROLE_IN;
    slot->held->wish = slot->home = slot->wish = role == SK_ROLE_IN ? NULL : adopted;
    return SK_OK;
}

/* Each kind of target fuses other calls, and all ranks must run the same kernels. */
static sk_status meet_ranks(sk_run *run) {
    const int kind = run->device != NULL ? 2 * (int)run->target + run->device->info.is_cpu
                                         : !target_is_cpu(run->target);
    uint64_t kinds = UINT64_C(1) << kind;
    ERROR_TRY(ranks_agree(run->ranks, &kinds));
    run->is_mixed = (kinds & (kinds - 1)) != 0;
    run->ranks->in_pipeline = true;
    return SK_OK;
}

static sk_status start(sk_run *run, void *const *args) {
    const sk_kernel *const kernel = run->kernel;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        ERROR_TRY(check_argument(&kernel->params[param], args[param]));
    }
    ERROR_TRY(target_choose(kernel, &run->target));
    run->device = target_is_device(run->target) ? device_find(run->target, NULL) : NULL;
    ERROR_TRY(run->ranks != NULL ? meet_ranks(run) : SK_OK);
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (is_stream(kernel->params[param].role)) {
            ERROR_TRY(adopt(run, &run->slots[param], kernel->params[param].role, args[param]));
        }
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        const sk_role role = kernel->params[param].role;
        for (uint32_t other = 0;
             role != SK_ROLE_VALUE && role != SK_ROLE_IN && other < kernel->param_count; other++) {
            ERROR_TRY(separate(run, args, param, other));
        }
    }
    return SK_OK;
}

/* ---- The end ---- */

static void empty(sk_slot *slot) {
    value_release(slot->held);
    slot->held = NULL;
}

/* Whatever else lies in the caller's stream is the last value of another parameter. */
static sk_status bring_home(sk_run *run, sk_slot *slot) {
    value *const last = slot->held;
    buffer *const home = slot->home;
    if (last->memory == home) {
        return SK_OK;
    }
    ERROR_TRY(home->occupant != NULL ? value_move_out(run, home->occupant) : SK_OK);
    if (last->state == VALUE_ZERO) {
        return contents_clear(home->stream);
    }
    const sk_stream *const from = value_stream(last);
    return contents_assign(home->stream, from, contents_meeting_place(home->stream, from));
}

static sk_status finish(sk_run *run, void *const *args) {
    const sk_kernel *const kernel = run->kernel;
    run->is_finishing = true;
    for (uint32_t index = 0; index < kernel->pipeline->slot_count; index++) {
        sk_slot *const slot = &run->slots[index];
        if (slot->home == NULL) {
            empty(slot);
        } else if (slot->held->memory == NULL) {
            slot->held->wish = slot->home;
        }
    }
    ERROR_TRY(queue_run(run, 0));
    ERROR_TRY(run->ranks != NULL ? ranks_agree(run->ranks, NULL) : SK_OK);
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (run->slots[param].home != NULL) {
            ERROR_TRY(bring_home(run, &run->slots[param]));
            empty(&run->slots[param]);
        }
    }
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (run->slots[param].given != NULL) {
            memcpy(args[param], run->slots[param].given, sk_type_size(kernel->params[param].type));
        }
    }
    return SK_OK;
}

static sk_status run_steps(sk_run *run, void *const *args) {
    ERROR_TRY(start(run, args));
    sk_fault fault = {.position = {-1}};
    run->kernel->pipeline->run(&(sk_frame){.args = args}, run, &fault);
    if (fault.site != 0) {
        fault.position[0] = -1;
        return fault_report(&(fault_context){.kernel = run->kernel}, &fault);
    }
    return run->status == SK_OK ? finish(run, args) : run->status;
}

sk_status pipeline_run(const sk_kernel *pipeline, void *const *args, sk_ranks *ranks) {
    const uint32_t count = pipeline->pipeline->slot_count;
    sk_run run = {.kernel = pipeline, .slots = calloc(count + 1, sizeof(sk_slot)), .ranks = ranks};
    if (run.slots == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    for (uint32_t index = 0; index < count; index++) {
        run.slots[index].info = &pipeline->pipeline->slots[index];
    }
    const sk_status status = run_steps(&run, args);
    queue_abandon(&run);
    for (uint32_t index = 0; index < count; index++) {
        empty(&run.slots[index]);
        free(run.slots[index].given);
    }
    value_free_buffers(&run);
    free(run.slots);
    return status;
}
