/* Gives each array of a launch a buffer, queues its grids, and brings back what the caller is
 * waiting for. On a device an array's `data` is its buffer, and every array is packed. */
#include "device/launch.h"

#include "core/domain.h"
#include "core/fold.h"
#include "core/layout.h"
#include "device/buffers.h"
#include "device/choice.h"
#include "device/grid.h"
#include "device/residence.h"

typedef struct job {
    launch *call;
    device *owner;
    const sk_device_entry *entry;
    const device_function *function;
    grid_plan plan;
    grid_part part;
    uint32_t tag;
    void *fault_buffer;
    uint64_t channels;     /* of the faults that would spoil the outputs */
    void *partials_buffer; /* the cells of one grid */
    memory_block partials; /* the cells of all grids */
} job;

/* ---- Arrays ---- */

static bool is_staged_on_host(const launch *call, uint32_t param) {
    const launch_operand *const operand = &call->operands[param];
    const sk_role role = call->kernel->params[param].role;
    return launch_writes_terms(call->kernel, role) || operand->resized ||
           (role == SK_ROLE_GATHER && operand->stream->count == 0);
}

static sk_status place_staged(job *work, uint32_t param) {
    device *const owner = work->owner;
    const memory_block *const scratch = &work->call->operands[param].scratch;
    sk_array *const array = &work->call->arrays[param];
    ERROR_TRY(buffers_borrow(owner, scratch->size, &array->data));
    return launch_role_is_result(work->call->kernel->params[param].role)
               ? SK_OK
               : owner->backend->write(owner->self, array->data, scratch->data, scratch->size);
}

static sk_status place_wrapped(job *work, uint32_t param, bool is_read) {
    const sk_stream *const stream = work->call->operands[param].stream;
    const size_t size = sk_type_size(stream->type);
    void *buffer = NULL;
    ERROR_TRY(buffers_borrow(work->owner, (size_t)stream->count * size, &buffer));
    work->call->arrays[param] = layout_packed(buffer, stream->layout.extent, size);
    return is_read ? buffers_write_array(work->owner, buffer, &stream->layout, size) : SK_OK;
}

static sk_status place_owned(job *work, uint32_t param, bool is_read) {
    device *const owner = work->owner;
    const launch_operand *const operand = &work->call->operands[param];
    storage *const owned = operand->stream->storage;
    sk_array *const array = &work->call->arrays[param];
    ERROR_TRY(residence_bring(owned, owner, is_read));
    work->channels |= is_read ? owned->channels : 0;
    if (!operand->aliased) {
        array->data = owned->buffer;
        return SK_OK;
    }
    ERROR_TRY(buffers_borrow(owner, owned->host.size, &array->data));
    return owner->backend->copy(owner->self, array->data, 0, owned->buffer, owned->host.size);
}

static sk_status place_array(job *work, uint32_t param) {
    const launch_operand *const operand = &work->call->operands[param];
    const sk_role role = work->call->kernel->params[param].role;
    if (operand->staged) {
        return place_staged(work, param);
    }
    if (operand->stream == NULL || launch_role_is_result(role)) {
        return SK_OK;
    }
    return operand->stream->storage ? place_owned(work, param, role != SK_ROLE_OUT)
                                    : place_wrapped(work, param, role != SK_ROLE_OUT);
}

/* ---- Grids ---- */

/* Each input is a member of the job, so its address holds for all the grids. */
static void *locate_input(job *work, const sk_input *input) {
    launch *const call = work->call;
    switch ((sk_input_kind)input->kind) {
    case SK_INPUT_VALUE:
        return (char *)call->frame.args[input->param] + input->part;
    case SK_INPUT_DATA:
        return &call->arrays[input->param].data;
    case SK_INPUT_EXTENT:
        return &call->arrays[input->param].extent[input->part];
    case SK_INPUT_STRIDE:
        return &call->arrays[input->param].stride[input->part];
    case SK_INPUT_DOMAIN:
        return &call->frame.extent[input->part];
    case SK_INPUT_BOX_LO:
        return &work->part.box.lo[input->part];
    case SK_INPUT_BOX_HI:
        return &work->part.box.hi[input->part];
    case SK_INPUT_INTERIOR_LO:
        return &call->interior.lo[input->part];
    case SK_INPUT_INTERIOR_HI:
        return &call->interior.hi[input->part];
    case SK_INPUT_STEPS:
        return &work->plan.steps;
    case SK_INPUT_PARTIALS:
        return &work->partials_buffer;
    case SK_INPUT_FAULT:
        return &work->fault_buffer;
    case SK_INPUT_TAG:
        break;
    }
    return &work->tag;
}

static size_t partial_size(const job *work) {
    return launch_cell_count(work->call->kernel) * sizeof(sk_cell);
}

static sk_status make_room_for_partials(job *work) {
    const size_t size = partial_size(work);
    ERROR_TRY(memory_allocate(&work->partials, (size_t)layout_count(work->plan.groups), size));
    return buffers_borrow(work->owner, (size_t)layout_count(work->part.groups) * size,
                          &work->partials_buffer);
}

static sk_status collect_partials(job *work) {
    sk_array cells = layout_packed(work->partials.data, work->plan.groups, partial_size(work));
    cells.data = layout_element(&cells, work->part.first_group);
    for (int dimension = 0; dimension < 4; dimension++) {
        cells.extent[dimension] = work->part.groups[dimension];
    }
    return buffers_read_array(work->owner, work->partials_buffer, &cells, partial_size(work));
}

static void mark_owned_outputs(const launch *call, uint64_t channels) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (launch_role_is_output(call->kernel->params[param].role) &&
            call->operands[param].stream->storage != NULL) {
            residence_wrote(call->operands[param].stream->storage, channels);
        }
    }
}

static sk_status queue_grids(job *work) {
    device *const owner = work->owner;
    void *values[work->entry->input_count + 1];
    for (uint32_t input = 0; input < work->entry->input_count; input++) {
        values[input] = locate_input(work, &work->entry->inputs[input]);
    }
    do {
        const device_grid grid = grid_of_part(&work->plan, &work->part);
        ERROR_TRY(owner->backend->launch(owner->self, work->function->handle, work->entry, &grid,
                                         values));
        owner->busy = true;
        mark_owned_outputs(work->call, work->channels);
        if (work->partials_buffer != NULL) {
            ERROR_TRY(collect_partials(work));
        }
    } while (grid_next_part(&work->plan, &work->part));
    return SK_OK;
}

/* ---- Results ---- */

static bool is_wrapped_output(const launch *call, uint32_t param) {
    return launch_role_is_output(call->kernel->params[param].role) &&
           call->operands[param].stream->storage == NULL;
}

static bool caller_waits(const launch *call) {
    bool waits = call->kernel->fold_count > 0 || (call->kernel->flags & SK_KERNEL_PRINTS);
    for (uint32_t param = 0; param < call->kernel->param_count && !waits; param++) {
        waits = is_wrapped_output(call, param);
    }
    return waits;
}

static sk_status deliver(job *work) {
    const launch *const call = work->call;
    device *const owner = work->owner;
    ERROR_TRY(faults_settle(owner, work->channels, work->tag));
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const launch_operand *const operand = &call->operands[param];
        if (is_wrapped_output(call, param)) {
            ERROR_TRY(buffers_read_array(owner, call->arrays[param].data, &operand->stream->layout,
                                         sk_type_size(operand->stream->type)));
        } else if (launch_writes_terms(call->kernel, call->kernel->params[param].role)) {
            ERROR_TRY(owner->backend->read(owner->self, call->arrays[param].data,
                                           operand->scratch.data, operand->scratch.size));
        }
    }
    return SK_OK;
}

static sk_status run_locked(job *work) {
    launch *const call = work->call;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        ERROR_TRY(place_array(work, param));
    }
    domain_merge(call);
    domain_find_interior(call);
    ERROR_TRY(choice_find_entry(work->owner, call, &work->entry, &work->function));
    work->plan = grid_plan_launch(call, work->entry, &work->owner->info, work->function->max_group);
    work->part = grid_first_part(&work->plan);
    if (partial_size(work) > 0) {
        ERROR_TRY(make_room_for_partials(work));
    }
    if (call->kernel->site_count > 0) {
        ERROR_TRY(faults_tag_launch(work->owner, call, &work->tag, &work->fault_buffer));
        work->channels |= faults_own_channel();
    }
    ERROR_TRY(queue_grids(work));
    return caller_waits(call) ? deliver(work) : SK_OK;
}

sk_status device_launch(launch *call, sk_target_id target) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_staged_on_host(call, param)) {
            ERROR_TRY(launch_stage(call, param));
        }
    }
    job work = {.call = call, .owner = device_find(target, NULL), .tag = FAULTS_NO_TAG};
    device_lock();
    const sk_status status = run_locked(&work);
    buffers_return_all(work.owner);
    device_unlock();
    if (status == SK_OK) {
        fold_write_results(call, work.partials.data, work.plan.groups);
    }
    memory_release(&work.partials);
    return status;
}
