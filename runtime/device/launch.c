/* Gives each array of a launch a buffer, queues its grids, and brings back what the caller is
 * waiting for. Wrapped streams are packed on their way to the device. */
#include "device/launch.h"

#include "core/domain.h"
#include "core/fold.h"
#include "core/layout.h"
#include "core/part.h"
#include "device/buffers.h"
#include "device/choice.h"
#include "device/chunks.h"
#include "device/grid.h"
#include "device/residence.h"
#include "device/results.h"
#include "device/tiles.h"

typedef struct job {
    launch *call;
    device *owner;
    const sk_device_entry *entry;
    const device_function *function;
    grid_plan plan;
    grid_part part;
    sk_box box; /* of the part, and the interior, as the code knows them */
    sk_box interior;
    uint32_t tag;
    void *fault_buffer;
    uint64_t channels;     /* of the faults that would spoil the outputs */
    void *partials_buffer; /* the cells of one grid */
    memory_block partials; /* the cells of all grids */
    bool uses_mailbox;     /* for the cells of the only grid */
    bool keeps_results;    /* on the device, from the cells of the only grid */
    chunks *pipeline;      /* null unless some streams are chunked */
} job;

/* ---- Arrays ---- */

static bool is_staged_on_host(const launch *call, uint32_t param) {
    const launch_operand *const operand = &call->operands[param];
    const sk_role role = call->kernel->params[param].role;
    return operand->resized ||
           ((launch_role_is_array(role) || role == SK_ROLE_VOUT) && operand->stream->count == 0);
}

/* Gives an array a buffer of its own, for the elements that the route has on the host. */
static sk_status place_borrowed(job *work, uint32_t param, const route *host, bool is_read) {
    device_place place = {NULL, 0};
    if (!work->call->operands[param].chunked) {
        ERROR_TRY(buffers_borrow(work->owner, route_bytes(host), &place.buffer));
        ERROR_TRY(is_read ? transfer_write(work->owner, place, host) : SK_OK);
    }
    work->call->arrays[param].data = place.buffer;
    work->call->operands[param].offset = 0;
    return SK_OK;
}

static sk_status place_wrapped(job *work, uint32_t param, bool is_read) {
    const sk_stream *const stream = work->call->operands[param].stream;
    work->call->arrays[param] = layout_packed(NULL, stream->layout.extent, stream->way.size);
    return place_borrowed(work, param, &stream->way, is_read);
}

static sk_status place_owned(job *work, uint32_t param, bool is_read) {
    const sk_stream *const stream = work->call->operands[param].stream;
    ERROR_TRY(residence_bring(stream->storage, work->owner, is_read || !stream->is_whole));
    work->channels |= is_read ? stream->storage->channels : 0;
    device_point_array(work->owner, work->call, param, residence_place(stream));
    return SK_OK;
}

static sk_status place_array(job *work, uint32_t param) {
    const launch_operand *const operand = &work->call->operands[param];
    const sk_role role = work->call->kernel->params[param].role;
    if (operand->staged) {
        const route scratch = route_of_bytes(operand->scratch.data, operand->scratch.size);
        return place_borrowed(work, param, &scratch, true);
    }
    if (operand->stream == NULL || launch_role_is_result(role)) {
        return SK_OK;
    }
    if (work->call->kernel->order != NULL && stream_is_grid(operand->stream)) {
        return place_borrowed(
            work, param, &(route){.size = sizeof(int32_t), .first.extent = {1, 1, 1, 1}}, false);
    }
    return operand->stream->storage
               ? place_owned(work, param, role != SK_ROLE_OUT)
               : place_wrapped(work, param, role != SK_ROLE_OUT && role != SK_ROLE_VOUT);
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
    case SK_INPUT_OFFSET:
        return &call->operands[input->param].offset;
    case SK_INPUT_EXTENT:
        return &call->arrays[input->param].extent[input->part];
    case SK_INPUT_STRIDE:
        return &call->arrays[input->param].stride[input->part];
    case SK_INPUT_SCALE:
        return &call->operands[input->param].scale[input->part];
    case SK_INPUT_DOMAIN:
        return &call->frame.extent[input->part];
    case SK_INPUT_BOX_LO:
        return &work->box.lo[input->part];
    case SK_INPUT_BOX_HI:
        return &work->box.hi[input->part];
    case SK_INPUT_INTERIOR_LO:
        return &work->interior.lo[input->part];
    case SK_INPUT_INTERIOR_HI:
        return &work->interior.hi[input->part];
    case SK_INPUT_STEPS:
        return &work->plan.steps;
    case SK_INPUT_CUT:
        return &work->plan.cut[input->param][input->part];
    case SK_INPUT_PARTIALS:
        return &work->partials_buffer;
    case SK_INPUT_FAULT:
        return &work->fault_buffer;
    case SK_INPUT_TAG:
        break;
    }
    return &work->tag;
}

static bool has_boxes(const job *work) {
    return work->entry != NULL && work->entry->layout == SK_LAYOUT_BOXES;
}

static size_t partial_size(const job *work) {
    return has_boxes(work) ? 0 : launch_cell_count(work->call->kernel) * sizeof(sk_cell);
}

static sk_status make_room_for_partials(job *work) {
    const size_t size = partial_size(work);
    ERROR_TRY(memory_allocate(&work->partials, (size_t)layout_count(work->plan.groups), size));
    const size_t bytes = (size_t)layout_count(work->part.groups) * size;
    transfer_mailbox *const mailbox = transfer_find_mailbox(work->owner);
    work->keeps_results =
        bytes == work->partials.size && work->pipeline == NULL && results_can_be_kept(work->call);
    work->uses_mailbox = !work->keeps_results && mailbox != NULL && bytes == work->partials.size &&
                         bytes <= sizeof mailbox->partials;
    work->partials_buffer = work->uses_mailbox ? mailbox->partials : NULL;
    return work->uses_mailbox ? SK_OK : buffers_borrow(work->owner, bytes, &work->partials_buffer);
}

static sk_status collect_partials(job *work, const grid_part *part) {
    if (work->partials_buffer == NULL || work->uses_mailbox || work->keeps_results) {
        return SK_OK;
    }
    sk_array cells = layout_packed(work->partials.data, work->plan.groups, partial_size(work));
    cells.data = layout_element(&cells, part->first_group);
    memcpy(cells.extent, part->groups, sizeof cells.extent);
    const route host = route_of_array(&cells, partial_size(work));
    const device_place place = {work->partials_buffer, 0};
    if (work->pipeline == NULL) {
        return transfer_read(work->owner, place, &host);
    }
    return transfer_read_without_slots(work->owner, place, &host);
}

static void mark_owned_outputs(const launch *call, uint64_t channels) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (launch_role_is_written(call->kernel->params[param].role) &&
            !call->operands[param].staged && call->operands[param].stream->storage != NULL) {
            residence_wrote(call->operands[param].stream, channels);
        }
    }
}

static sk_status queue_grid(job *work, void **values) {
    device *const owner = work->owner;
    const device_grid grid = grid_of_part(&work->plan, &work->part);
    work->box = part_box(work->call, work->part.box);
    ERROR_TRY(work->pipeline ? chunks_attach(work->pipeline) : SK_OK);
    ERROR_TRY(
        owner->backend->launch(owner->self, work->function->handle, work->entry, &grid, values));
    owner->busy = true;
    mark_owned_outputs(work->call, work->channels);
    return work->pipeline ? chunks_receive(work->pipeline) : SK_OK;
}

/* Comes when all is planned. See part.h. */
static void show_whole(job *work) {
    launch *const call = work->call;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->operands[param].stream != NULL &&
            !launch_role_is_result(call->kernel->params[param].role)) {
            const device_place place = {call->arrays[param].data,
                                        call->operands[param].offset -
                                            part_widen_array(call, param, &call->arrays[param])};
            device_point_array(work->owner, call, param, place);
        }
    }
    memcpy(call->frame.extent, part_extent(call), sizeof call->frame.extent);
}

/* Each chunk is on its way before the host waits for the partial results of the one before. */
static sk_status queue_grids(job *work) {
    if (part_is_shifted(work->call)) {
        show_whole(work);
    }
    work->interior = part_box(work->call, work->call->interior);
    void *values[work->entry->input_count + 1];
    for (uint32_t input = 0; input < work->entry->input_count; input++) {
        values[input] = locate_input(work, &work->entry->inputs[input]);
    }
    ERROR_TRY(work->pipeline ? chunks_send(work->pipeline, &work->part.box) : SK_OK);
    for (bool more = true; more;) {
        ERROR_TRY(queue_grid(work, values));
        const grid_part queued = work->part;
        more = grid_next_part(&work->plan, &work->part);
        ERROR_TRY(more && work->pipeline ? chunks_send(work->pipeline, &work->part.box) : SK_OK);
        ERROR_TRY(collect_partials(work, &queued));
    }
    return SK_OK;
}

/* ---- Results ---- */

static bool is_wrapped_output(const launch *call, uint32_t param) {
    const sk_role role = call->kernel->params[param].role;
    return launch_role_is_written(role) && role != SK_ROLE_VOUT &&
           call->operands[param].stream->storage == NULL;
}

static bool caller_waits(const job *work) {
    const launch *const call = work->call;
    bool waits = call->must_wait || (call->kernel->flags & SK_KERNEL_PRINTS) ||
                 (call->kernel->order ? tiles_need_host(call)
                  : has_boxes(work)   ? results_need_host(call)
                                      : call->kernel->fold_count > 0 && !work->keeps_results);
    for (uint32_t param = 0; param < call->kernel->param_count && !waits; param++) {
        waits = is_wrapped_output(call, param);
    }
    return waits;
}

static sk_status deliver(job *work) {
    const launch *const call = work->call;
    ERROR_TRY(faults_settle(work->owner, work->channels, work->tag));
    if (work->uses_mailbox) {
        memcpy(work->partials.data, work->partials_buffer, work->partials.size);
    }
    ERROR_TRY(has_boxes(work) ? results_deliver(work->owner, call) : SK_OK);
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const launch_operand *const operand = &call->operands[param];
        if (is_wrapped_output(call, param) && !operand->chunked && !operand->staged) {
            const device_place place = {call->arrays[param].data, 0};
            ERROR_TRY(transfer_read(work->owner, place, &operand->stream->way));
        }
    }
    return SK_OK;
}

static sk_status tag_launch(job *work) {
    if (work->call->kernel->site_count == 0) {
        return SK_OK;
    }
    work->channels |= faults_own_channel();
    return faults_tag_launch(work->owner, work->call, &work->tag, &work->fault_buffer);
}

static sk_status place_arrays(job *work) {
    launch *const call = work->call;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        ERROR_TRY(place_array(work, param));
    }
    domain_merge(call);
    domain_find_interior(call);
    return SK_OK;
}

/* Does all that can fail for lack of memory or of code, before any output is touched. */
static sk_status prepare(job *work) {
    launch *const call = work->call;
    ERROR_TRY(place_arrays(work));
    ERROR_TRY(choice_find_entry(work->owner, call, &work->entry, &work->function));
    if (work->entry->layout == SK_LAYOUT_WINDOWS) {
        domain_find_interior_by(call, work->entry->fits);
    }
    work->plan = grid_plan_launch(call, work->entry, &work->owner->info, work->function->max_group);
    if (work->pipeline != NULL) {
        ERROR_TRY(chunks_begin(work->pipeline, call, work->owner, &work->plan));
    }
    work->part = grid_first_part(&work->plan);
    ERROR_TRY(has_boxes(work) ? results_place(work->owner, call, &work->plan) : SK_OK);
    if (partial_size(work) > 0) {
        ERROR_TRY(make_room_for_partials(work));
    }
    return tag_launch(work);
}

static sk_status queue_tiles(void *state, const sk_device_entry *entry,
                             const device_function *function, const device_grid *grid) {
    job *const work = state;
    void *values[entry->input_count + 1];
    for (uint32_t input = 0; input < entry->input_count; input++) {
        values[input] = locate_input(work, &entry->inputs[input]);
    }
    ERROR_TRY(
        work->owner->backend->launch(work->owner->self, function->handle, entry, grid, values));
    work->owner->busy = true;
    mark_owned_outputs(work->call, work->channels);
    return SK_OK;
}

static sk_status run_in_order(job *work) {
    ERROR_TRY(place_arrays(work));
    ERROR_TRY(tag_launch(work));
    work->interior = work->call->interior;
    tiles ordered = {work->call, work->owner, queue_tiles, work, work->channels, NULL, NULL};
    ERROR_TRY(tiles_run(&ordered));
    if (!caller_waits(work)) {
        return device_finish_for_profile(work->owner);
    }
    ERROR_TRY(deliver(work));
    return tiles_deliver(&ordered);
}

static sk_status run_locked(job *work) {
    ERROR_TRY(prepare(work));
    ERROR_TRY(has_boxes(work) ? results_clear(work->owner, work->call) : SK_OK);
    const sk_status status = queue_grids(work);
    ERROR_TRY(work->pipeline ? chunks_end(work->pipeline, status) : status);
    ERROR_TRY(has_boxes(work) ? results_finish(work->owner, work->call, &work->plan, work->channels)
                              : SK_OK);
    if (work->keeps_results) {
        ERROR_TRY(results_keep(work->owner, work->call, work->partials_buffer, work->plan.groups,
                               work->channels));
    }
    return caller_waits(work) ? deliver(work) : device_finish_for_profile(work->owner);
}

sk_status device_launch(launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (is_staged_on_host(call, param)) {
            ERROR_TRY(launch_stage(call, param));
        }
    }
    chunks pipeline;
    job work = {.call = call, .owner = call->owner, .tag = FAULTS_NO_TAG};
    work.pipeline = chunks_select(call, work.owner) ? &pipeline : NULL;
    device_lock();
    const sk_status status = call->kernel->order ? run_in_order(&work) : run_locked(&work);
    buffers_return_all(work.owner);
    device_unlock();
    if (status == SK_OK && call->kernel->fold_count > 0 && !has_boxes(&work) &&
        !work.keeps_results && call->kernel->order == NULL) {
        fold_write_results(call, work.partials.data, work.plan.groups);
    }
    memory_release(&work.partials);
    return status;
}
