/* A source's stand-in is filled before the kernel runs and a destination's is copied back after, so
 * neither overlaps anything. Both copies happen on the launch's device, where it has one. */
#include "calls/stand_in.h"

#include "calls/contents.h"
#include "calls/target.h"
#include "core/domain.h"
#include "core/integer.h"
#include "core/order.h"
#include "device/choice.h"
#include "device/device.h"

#include <stdlib.h>

#define WIDEST_ACCESS 16

/* Larger grids, and on a CPU larger inputs, are written out a box at a time. For a device the host
 * does that, which is slow. */
#define LARGEST_STORED ((size_t)1 << 20)
#define GRID_SHARE_OF_DEVICE 16

#define UNIT_SCALE (INT64_C(1) << 32)

static bool is_aligned_for_device(const sk_stream *stream) {
    const size_t size = sk_type_size(stream->type);
    const int64_t *const stride = stream->layout.stride;
    const size_t alignment = size % WIDEST_ACCESS == 0 ? WIDEST_ACCESS : size & -size;
    const uintptr_t bits =
        (uintptr_t)stream->layout.data | (uintptr_t)(stride[0] | stride[1] | stride[2] | stride[3]);
    return (bits & (alignment - 1)) == 0;
}

static bool rows_suit_device(const launch *call, const sk_stream *stream, sk_role role) {
    return is_aligned_for_device(stream) &&
           (stream->packed || (stream->layout.stride[0] == (int64_t)stream->way.size &&
                               (launch_role_is_array(role) || !domain_needs_packing(call))));
}

static bool is_written_over(const launch *call, const sk_stream *source) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (launch_role_is_output(call->kernel->params[param].role) &&
            overlap_spans_meet(source->span, call->operands[param].stream->span)) {
            return true;
        }
    }
    return false;
}

/* Whether each of a CPU's tasks may copy its own part of an input that it cannot read in place.
 * Rows that cross those of the memory would each touch all its lines. */
static bool is_copied_by_tasks(const launch *call, uint32_t param) {
    const sk_kernel *const kernel = call->kernel;
    const sk_stream *const stream = call->operands[param].stream;
    if (route_bytes(&stream->way) <= LARGEST_STORED || call->owner != NULL ||
        kernel->params[param].role != SK_ROLE_IN || stream_is_grid(stream) ||
        stream_is_anchored(stream) || call->part != NULL) {
        return false;
    }
    const sk_array memory = route_footprint(&stream->way);
    return kernel->fold_count == 0 && kernel->scatter_count == 0 && kernel->order == NULL &&
           (stream->is_indirect || memory.stride[0] != (int64_t)stream->way.size) &&
           (memory.extent[1] == 1 || llabs(memory.stride[0]) <= llabs(memory.stride[1])) &&
           memcmp(stream->layout.extent, call->frame.extent, sizeof call->frame.extent) == 0 &&
           !is_written_over(call, stream);
}

static bool is_needed(const launch *call, uint32_t param, const device *owner) {
    const launch_operand *const operand = &call->operands[param];
    const sk_stream *const stream = operand->stream;
    const sk_role role = call->kernel->params[param].role;
    const bool is_result = launch_role_is_result(role);
    if (stream == NULL || stream->count == 0 || (call->count == 0 && !is_result)) {
        return false;
    }
    if (operand->stands_in || is_copied_by_tasks(call, param) ||
        (stream_is_anchored(stream) && (is_result || stream->storage->device != owner))) {
        return true;
    }
    if (owner != NULL && role == SK_ROLE_VOUT && !stream->packed) {
        return true;
    }
    return owner != NULL && stream->storage != NULL && !is_result &&
           (operand->aliased || operand->resized || !rows_suit_device(call, stream, role));
}

/* The stream as the kernel reads it: a grid may be wider, and Brook's input of another size. */
static sk_stream as_read(launch *call, uint32_t param) {
    launch_operand *const operand = &call->operands[param];
    sk_stream source = *operand->stream;
    source.type = call->kernel->params[param].type;
    source.way.size = sk_type_size(source.type);
    if (operand->resized && !route_leg_resizes(&source.way.first) &&
        route_can_resize(source.layout.extent, call->frame.extent)) {
        for (int dimension = 0; dimension < 4; dimension++) {
            int64_t *const extent = &source.way.first.extent[dimension];
            *extent = *extent == 1 ? 1 : call->frame.extent[dimension];
        }
        operand->resized = false;
        stream_derive(&source);
    }
    return source;
}

/* Whether index * scale >> 32 is the index that the leg reads, all along a dimension. */
static bool find_scale(const route_leg *leg, int dimension, int64_t *scale) {
    const int64_t to = leg->extent[dimension];
    const int64_t from = leg->source_extent[dimension];
    if (from > INT32_MAX / 2) {
        return false;
    }
    *scale = to == 1 ? 0 : integer_divide_up(from * UNIT_SCALE, to);
    return to == 1 || (*scale * to - from * UNIT_SCALE) * (to - 1) < UNIT_SCALE;
}

/* Whether a device's entry for views can work on a stream where it lies. If so, it must. */
static bool give_to_views(launch *call, uint32_t param, const device *owner) {
    launch_operand *const operand = &call->operands[param];
    const sk_role role = call->kernel->params[param].role;
    const sk_stream *const stream = operand->stream;
    const sk_device_entry *const entry = choice_find_views(owner, call);
    if (entry == NULL || (role != SK_ROLE_IN && !launch_role_is_output(role)) ||
        stream->storage == NULL || stream->way.rest_count > 0 || operand->aliased ||
        (stream_is_anchored(stream) && stream->storage->device != owner) ||
        (role != SK_ROLE_IN && stream_is_shared(stream)) || !is_aligned_for_device(stream)) {
        return false;
    }
    const bool resizes = stream->is_indirect || operand->resized;
    if (resizes) {
        const launch_operand before = *operand;
        const route_leg leg = as_read(call, param).way.first;
        if (operand->resized || is_written_over(call, stream) ||
            leg.extent[2] != leg.source_extent[2] || leg.extent[3] != leg.source_extent[3] ||
            !find_scale(&leg, 0, &operand->scale[0]) || !find_scale(&leg, 1, &operand->scale[1])) {
            *operand = before;
            return false;
        }
    }
    call->has_scales |= resizes;
    call->views = entry;
    return true;
}

static bool is_large_grid(const launch *call, uint32_t param, const sk_stream *source,
                          const device *owner) {
    if (owner != NULL && call->kernel->order != NULL) {
        return order_takes_grid(call, param, source);
    }
    return call->kernel->params[param].role == SK_ROLE_IN && stream_is_grid(source) &&
           memcmp(source->layout.extent, call->frame.extent, sizeof call->frame.extent) == 0 &&
           route_bytes(&source->way) >
               (owner ? owner->info.memory_size / GRID_SHARE_OF_DEVICE : LARGEST_STORED);
}

/* It has no storage, and seems packed until it is read. */
static void stand_in_by_chunks(sk_stream *stand_in, const sk_stream *source) {
    *stand_in = *source;
    stand_in->storage = NULL;
    stand_in->layout = layout_packed(NULL, source->layout.extent, source->way.size);
    stand_in->packed = true;
}

static sk_status take_place(launch *call, uint32_t param, sk_stream *stand_in, device *owner) {
    launch_operand *const operand = &call->operands[param];
    const sk_role role = call->kernel->params[param].role;
    const sk_stream source = as_read(call, param);
    if (is_large_grid(call, param, &source, owner) || is_copied_by_tasks(call, param)) {
        ERROR_TRY(stream_read_on_host(&source));
        stand_in_by_chunks(stand_in, &source);
        operand->chunked = call->has_chunked = true;
    } else {
        const bool is_read = role != SK_ROLE_OUT && !launch_role_is_result(role);
        ERROR_TRY(stream_make_temporary(stand_in, &source));
        ERROR_TRY(is_read ? contents_copy(stand_in, &source, owner) : SK_OK);
    }
    call->must_wait |= source.storage == NULL && !launch_role_is_source(role);
    operand->stream = stand_in;
    operand->aliased = false;
    call->arrays[param].data = stand_in->layout.data;
    memcpy(call->arrays[param].stride, stand_in->layout.stride, sizeof stand_in->layout.stride);
    return SK_OK;
}

static sk_status run_with(launch *call, sk_target_id target, stand_in_runner *run, device *owner,
                          sk_stream *stand_ins) {
    const sk_kernel *const kernel = call->kernel;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        call->operands[param].scale[0] = call->operands[param].scale[1] = UNIT_SCALE;
        if (is_needed(call, param, owner) && !(owner && give_to_views(call, param, owner))) {
            ERROR_TRY(take_place(call, param, &stand_ins[param], owner));
        }
    }
    ERROR_TRY(run(call, target));
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        if (stand_ins[param].storage != NULL &&
            !launch_role_is_source(kernel->params[param].role)) {
            ERROR_TRY(contents_assign(call->frame.args[param], &stand_ins[param], owner));
        }
    }
    return SK_OK;
}

sk_status stand_in_run(launch *call, sk_target_id target, stand_in_runner *run) {
    const uint32_t count = call->kernel->param_count;
    call->owner = target_is_device(target) ? device_find(target, NULL) : NULL;
    sk_stream stand_ins[count + 1];
    for (uint32_t param = 0; param < count; param++) {
        stand_ins[param].storage = NULL;
    }
    const sk_status status = run_with(call, target, run, call->owner, stand_ins);
    for (uint32_t param = 0; param < count; param++) {
        if (stand_ins[param].storage != NULL) {
            stream_discard(&stand_ins[param]);
        }
    }
    return status;
}
