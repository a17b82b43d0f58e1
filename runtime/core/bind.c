/* Checks a call's arguments against the kernel's parameters and against each other: types, shapes,
 * limits and overlap. Nothing is read from or written to a stream here. */
#include "core/launch.h"

#include "core/error.h"
#include "core/integer.h"
#include "core/layout.h"
#include "core/order.h"
#include "core/type.h"

#include <string.h>

#define LARGEST_EXACT_FLOAT (INT64_C(1) << 24)

static const int64_t single[4] = {1, 1, 1, 1};

static const char *name_of(const launch *call, uint32_t param) {
    return call->kernel->params[param].name;
}

static bool same_four(const int64_t left[4], const int64_t right[4]) {
    return memcmp(left, right, 4 * sizeof left[0]) == 0;
}

/* ---- Each argument alone ---- */

static sk_status check_gather(const sk_param *param, const sk_stream *stream) {
    for (int dimension = param->rank; dimension < stream->rank; dimension++) {
        if (stream->layout.extent[dimension] != 1) {
            return ERROR_SET(SK_ERROR_SHAPE,
                             "'%s' is an array of rank %d, but its stream has shape %s",
                             param->name, param->rank, stream_describe_shape(stream).text);
        }
    }
    return SK_OK;
}

/* A grid's missing leading positions are 0. */
static bool widens_to(const sk_stream *stream, sk_type type) {
    return stream_is_grid(stream) && type_scalar_of(type) == TYPE_INT &&
           sk_type_size(type) > sk_type_size(stream->type);
}

sk_status launch_check_stream(const sk_param *param, const sk_stream *stream) {
    if (stream->type != param->type && !widens_to(stream, param->type)) {
        return ERROR_SET(SK_ERROR_TYPE, "'%s' takes a stream of %s, not of %s", param->name,
                         param->type_name, stream_describe_type(stream->type).text);
    }
    if ((stream->overlaps_itself || stream->is_read_only) && !launch_role_is_source(param->role)) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "'%s' is written, but %s", param->name,
                         stream_write_obstacle(stream));
    }
    return SK_OK;
}

static sk_status check_stream(const sk_kernel *kernel, const sk_param *param,
                              const sk_stream *stream) {
    ERROR_TRY(launch_check_stream(param, stream));
    if ((kernel->flags & SK_KERNEL_INT_EXTENTS) &&
        layout_any_above(stream->layout.extent, INT32_MAX)) {
        return ERROR_SET(SK_ERROR_SHAPE,
                         "'%s' has shape %s, but a kernel that uses positions or subscripts takes "
                         "no extent above 2^31 - 1",
                         param->name, stream_describe_shape(stream).text);
    }
    return launch_role_is_array(param->role) ? check_gather(param, stream) : SK_OK;
}

static sk_status bind_argument(launch *call, uint32_t index) {
    const sk_param *const param = &call->kernel->params[index];
    launch_operand *const operand = &call->operands[index];
    void *const argument = call->frame.args[index];
    operand->stream = NULL;
    operand->aliased = operand->resized = operand->staged = operand->stands_in = operand->chunked =
        false;
    if (argument == NULL) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "'%s' is a null pointer", param->name);
    }
    if (param->role == SK_ROLE_REDUCE) {
        call->arrays[index] = (sk_array){argument, {1, 1, 1, 1}, {0}};
    } else if (param->role != SK_ROLE_VALUE && param->role != SK_ROLE_DOMAIN &&
               param->role != SK_ROLE_PUSH_COUNT) {
        operand->stream = argument;
        call->arrays[index] = operand->stream->layout;
        operand->stands_in = launch_needs_stand_in(operand->stream, param->role);
        call->may_stand_in |=
            operand->stands_in || stream_is_anchored(operand->stream) ||
            operand->stream->layout.stride[0] != (int64_t)operand->stream->way.size;
        return check_stream(call->kernel, param, operand->stream);
    }
    return SK_OK;
}

/* ---- The domain ---- */

/* With no output to go by, each extent is the first among the inputs that is not 1. */
static void take_domain_from_inputs(launch *call) {
    memcpy(call->frame.extent, single, sizeof single);
    call->rank = 1;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->kernel->params[param].role != SK_ROLE_IN) {
            continue;
        }
        const sk_stream *const stream = call->operands[param].stream;
        call->rank = stream->rank > call->rank ? stream->rank : call->rank;
        for (int dimension = 0; dimension < stream->rank; dimension++) {
            if (call->frame.extent[dimension] == 1) {
                call->frame.extent[dimension] = stream->layout.extent[dimension];
            }
        }
    }
}

static sk_status find_domain(launch *call) {
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        const sk_role role = call->kernel->params[param].role;
        if (launch_role_is_output(role)) {
            call->rank = call->operands[param].stream->rank;
            memcpy(call->frame.extent, call->arrays[param].extent, sizeof call->frame.extent);
            return SK_OK;
        }
        if (role == SK_ROLE_DOMAIN) {
            const sk_shape *const shape = call->frame.args[param];
            call->rank = shape->rank;
            return layout_from_shape(*shape, 1, call->frame.extent);
        }
    }
    take_domain_from_inputs(call);
    return SK_OK;
}

static sk_status check_domain(launch *call) {
    const int64_t *const extent = call->frame.extent;
    const uint32_t flags = call->kernel->flags;
    const char *fault = NULL;
    call->count = 1;
    for (int dimension = 0; dimension < 4; dimension++) {
        /* Inputs that broadcast against each other can make a domain larger than any stream. */
        if (__builtin_mul_overflow(call->count, extent[dimension], &call->count)) {
            fault = "it has more than 2^63 positions";
        }
    }
    if ((flags & SK_KERNEL_INT_EXTENTS) && layout_any_above(extent, INT32_MAX)) {
        fault = "a kernel that uses positions or subscripts takes no extent above 2^31 - 1";
    } else if ((flags & SK_KERNEL_FLOAT_POSITIONS) &&
               layout_any_above(extent, LARGEST_EXACT_FLOAT)) {
        fault = "the floats of indexof are exact only up to 2^24; use instance()";
    }
    return fault == NULL ? SK_OK
                         : ERROR_SET(SK_ERROR_SHAPE, "the shape %s is too large: %s",
                                     layout_describe(extent, call->rank).text, fault);
}

/* ---- Each stream against the domain ---- */

static sk_status refuse_shape(const launch *call, uint32_t param, const char *rule) {
    const layout_text own = stream_describe_shape(call->operands[param].stream);
    const layout_text domain = layout_describe(call->frame.extent, call->rank);
    for (uint32_t other = 0; other < call->kernel->param_count; other++) {
        const sk_role role = call->kernel->params[other].role;
        if ((role == SK_ROLE_IN || launch_role_is_output(role)) &&
            same_four(call->arrays[other].extent, call->frame.extent)) {
            return ERROR_SET(SK_ERROR_SHAPE, "'%s' has shape %s, but '%s' has shape %s: %s",
                             name_of(call, param), own.text, name_of(call, other), domain.text,
                             rule);
        }
    }
    return ERROR_SET(SK_ERROR_SHAPE, "'%s' has shape %s, but the domain has shape %s: %s",
                     name_of(call, param), own.text, domain.text, rule);
}

static sk_status match_input(launch *call, uint32_t param) {
    launch_operand *const operand = &call->operands[param];
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t extent = call->arrays[param].extent[dimension];
        if (extent == call->frame.extent[dimension] || extent == 1) {
            continue;
        }
        if (!(call->kernel->flags & SK_KERNEL_RESIZES_INPUTS)) {
            return refuse_shape(call, param, "an input's extents must match or be 1");
        }
        if (extent == 0 && call->count > 0) {
            return refuse_shape(call, param, "an empty input cannot be resized");
        }
        operand->resized = true;
    }
    return SK_OK;
}

static sk_status match_result(launch *call, uint32_t param) {
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t extent = call->arrays[param].extent[dimension];
        const int64_t whole = call->frame.extent[dimension];
        if (extent == 0 ? whole != 0 : whole % extent != 0) {
            return refuse_shape(call, param, "a reduction's extents must divide its input's");
        }
        if (call->count > 0) {
            int64_t *const regions = &call->regions[dimension];
            *regions *= extent / integer_common_divisor(*regions, extent);
        }
    }
    return SK_OK;
}

static sk_status match_shape(launch *call, uint32_t param) {
    const sk_role role = call->kernel->params[param].role;
    if (role == SK_ROLE_REDUCE_STREAM) {
        return match_result(call, param);
    }
    if ((role != SK_ROLE_IN && !launch_role_is_output(role)) ||
        same_four(call->arrays[param].extent, call->frame.extent)) {
        return SK_OK;
    }
    return role == SK_ROLE_IN ? match_input(call, param)
                              : refuse_shape(call, param, "outputs must have one shape");
}

/* ---- Overlap ---- */

static size_t size_of(const launch *call, uint32_t param) {
    return sk_type_size(call->kernel->params[param].type);
}

static overlap_span span_of(const launch *call, uint32_t param) {
    if (call->operands[param].stream != NULL) {
        return call->operands[param].stream->span;
    }
    const uintptr_t start = (uintptr_t)call->frame.args[param];
    const bool is_result = call->kernel->params[param].role == SK_ROLE_REDUCE;
    return is_result ? (overlap_span){start, start + size_of(call, param)} : (overlap_span){0, 0};
}

/* An instance reads its inputs before it writes, so such an input needs no copy. */
static bool is_in_place(const launch *call, uint32_t source, uint32_t destination) {
    const sk_array *const from = &call->arrays[source];
    const sk_array *const to = &call->arrays[destination];
    if (call->kernel->params[destination].role == SK_ROLE_VOUT &&
        !(call->kernel->order->pushes_in_place && same_four(from->extent, call->frame.extent))) {
        return false;
    }
    return call->kernel->params[source].role == SK_ROLE_IN &&
           call->kernel->params[destination].role != SK_ROLE_SCATTER && from->data == to->data &&
           size_of(call, source) == size_of(call, destination) &&
           same_four(from->extent, to->extent) && same_four(from->stride, to->stride);
}

static sk_status refuse_overlap(const launch *call, uint32_t destination, uint32_t other) {
    const sk_stream *const streams[2] = {call->operands[destination].stream,
                                         call->operands[other].stream};
    bool overlaps = false;
    if (streams[0] != NULL && streams[1] != NULL) {
        ERROR_TRY(stream_find_overlap(streams[0], streams[1], &overlaps));
    } else {
        const route left =
            streams[0] ? streams[0]->way
                       : route_of_array(&call->arrays[destination], size_of(call, destination));
        const route right = streams[1] ? streams[1]->way
                                       : route_of_array(&call->arrays[other], size_of(call, other));
        ERROR_TRY(overlap_of_routes(&left, &right, &overlaps));
    }
    return overlaps
               ? ERROR_SET(SK_ERROR_ARGUMENT, "'%s' and '%s' are both written, but they overlap",
                           name_of(call, destination), name_of(call, other))
               : SK_OK;
}

/* Settles a destination against another parameter whose span meets its own. */
static sk_status settle_overlap(launch *call, uint32_t destination, uint32_t other) {
    launch_operand *const source = &call->operands[other];
    if (!launch_role_is_source(call->kernel->params[other].role)) {
        return other > destination ? refuse_overlap(call, destination, other) : SK_OK;
    }
    /* Results are written when all reading is over. */
    if (!launch_role_is_result(call->kernel->params[destination].role) && !source->stands_in &&
        !call->operands[destination].stands_in && !is_in_place(call, other, destination)) {
        source->aliased |= overlap_between(&call->arrays[destination], size_of(call, destination),
                                           &call->arrays[other], size_of(call, other));
    }
    return SK_OK;
}

static sk_status check_overlap(launch *call, uint32_t destination) {
    const overlap_span span = span_of(call, destination);
    for (uint32_t other = 0; other < call->kernel->param_count; other++) {
        if (other != destination && overlap_spans_meet(span, span_of(call, other))) {
            ERROR_TRY(settle_overlap(call, destination, other));
        }
    }
    return SK_OK;
}

/* A queue's offsets have 32 bits. Devices have the same limit, so that all targets agree. */
static sk_status check_updates(const launch *call) {
    for (uint32_t index = 0; index < call->kernel->update_count; index++) {
        const sk_update *const update = &call->kernel->updates[index];
        const sk_stream *const stream = call->operands[update->param].stream;
        if (route_bytes(&stream->way) > UINT32_MAX * sk_type_size(update->type)) {
            return ERROR_SET(SK_ERROR_SHAPE,
                             "'%s' has shape %s, but a scatter array that is updated holds fewer "
                             "than 2^32 scalars",
                             name_of(call, update->param), stream_describe_shape(stream).text);
        }
    }
    return SK_OK;
}

sk_status launch_bind(launch *call) {
    const sk_kernel *const kernel = call->kernel;
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        ERROR_TRY(bind_argument(call, param));
    }
    ERROR_TRY(check_updates(call));
    ERROR_TRY(find_domain(call));
    ERROR_TRY(check_domain(call));
    memcpy(call->extent, call->frame.extent, sizeof call->extent);
    memcpy(call->regions, single, sizeof single);
    for (uint32_t param = 0; param < kernel->param_count; param++) {
        const sk_role role = kernel->params[param].role;
        ERROR_TRY(match_shape(call, param));
        if (launch_role_is_written(role) || launch_role_is_result(role)) {
            ERROR_TRY(check_overlap(call, param));
        }
    }
    return SK_OK;
}
