/* What a launch needs on any target: its start, its first checks, and scratch in a stream's place.
 */
#include "core/launch.h"

#include "core/error.h"
#include "core/fault.h"
#include "core/layout.h"
#include "core/part.h"

#include <string.h>

/* The extents of the scratch that stands in for a parameter. */
static void find_staged_extent(const launch *call, uint32_t param, int64_t extent[4]) {
    const launch_operand *const operand = &call->operands[param];
    for (int dimension = 0; dimension < 4; dimension++) {
        const int64_t own = operand->stream->layout.extent[dimension];
        if (operand->resized && own != 1) {
            extent[dimension] = call->frame.extent[dimension];
        } else if (operand->stream->count == 0 && (dimension > 0 || own == 0)) {
            extent[dimension] = 1;
        } else {
            extent[dimension] = own;
        }
    }
}

sk_status launch_stage(launch *call, uint32_t param) {
    launch_operand *const operand = &call->operands[param];
    sk_array *const array = &call->arrays[param];
    const sk_role role = call->kernel->params[param].role;
    const size_t size = sk_type_size(call->kernel->params[param].type);
    int64_t extent[4];
    find_staged_extent(call, param, extent);
    ERROR_TRY(memory_allocate(&operand->scratch, (size_t)layout_count(extent), size));
    operand->staged = call->has_scratch = true;

    const sk_array staged = layout_packed(operand->scratch.data, extent, size);
    array->data = staged.data;
    memcpy(array->stride, staged.stride, sizeof array->stride);
    if (role == SK_ROLE_OUT) {
        return SK_OK;
    }
    if (operand->stream->count == 0) {
        memset(array->data, 0, operand->scratch.size);
        return SK_OK;
    }
    ERROR_TRY(stream_read_on_host(operand->stream));
    layout_copy(&staged, &operand->stream->layout, size);
    return SK_OK;
}

void launch_deliver(const launch *call, uint32_t param, bool succeeded) {
    const launch_operand *const operand = &call->operands[param];
    if (operand->staged && succeeded && operand->stream->count > 0) {
        const sk_array *const layout = &operand->stream->layout;
        const size_t size = sk_type_size(operand->stream->type);
        const sk_array staged = layout_packed(operand->scratch.data, layout->extent, size);
        layout_copy(layout, &staged, size);
    }
    stream_wrote_on_host(operand->stream);
}

bool launch_writes_an_input(const launch *call) {
    const sk_param *const params = call->kernel->params;
    const uint32_t count = call->kernel->param_count;
    for (uint32_t output = 0; output < count; output++) {
        for (uint32_t input = 0; params[output].role == SK_ROLE_OUT && input < count; input++) {
            if (params[input].role == SK_ROLE_IN &&
                call->arrays[input].data == call->arrays[output].data) {
                return true;
            }
        }
    }
    return false;
}

sk_status launch_check_in_advance(const launch *call) {
    if (call->kernel->check == NULL || call->part != NULL) {
        return SK_OK;
    }
    sk_fault fault = {.position = {-1}};
    call->kernel->check(&call->frame, &fault);
    if (fault.site == 0) {
        return SK_OK;
    }
    const fault_context context = fault_context_of(call);
    return fault_report(&context, &fault);
}

uint32_t launch_argument_count(const sk_kernel *kernel) {
    uint32_t count = kernel->param_count;
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        count -= kernel->scatters[index].old_values != 0 ? 1 : 0;
    }
    return count;
}

void *const *launch_all_arguments(const sk_kernel *kernel, void *const *args, void **all) {
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        const sk_scatter *const scatter = &kernel->scatters[index];
        if (scatter->old_values != 0) {
            all[scatter->old_values] = args[scatter->param];
        }
    }
    const uint32_t given = launch_argument_count(kernel);
    return given == kernel->param_count
               ? args
               : memcpy((void *)all, (const void *)args, given * sizeof *args);
}

/* The rest is set on the way. Zeroing it all would double the time of a small call. */
void launch_start(launch *call, const sk_kernel *kernel, void *const *args, sk_array *arrays,
                  launch_operand *operands) {
    call->kernel = kernel;
    call->frame.arrays = call->arrays = arrays;
    call->frame.args = args;
    call->scatters = NULL;
    call->keepers = NULL;
    call->ranks = NULL;
    call->part = NULL;
    call->views = NULL;
    call->may_become = call->notes = NULL;
    call->one_thread = false;
    call->spes = 0;
    call->operands = operands;
    call->frame.streaming = call->past_cache = call->has_scratch = false;
    call->must_wait = call->may_stand_in = call->has_chunked = call->has_scales = false;
}

sk_status launch_try(const sk_kernel *kernel, void *const *args, sk_shape *domain) {
    void *all_args[kernel->param_count + 1];
    sk_array arrays[kernel->param_count + 1];
    launch_operand operands[kernel->param_count + 1];
    launch call;
    launch_start(&call, kernel, launch_all_arguments(kernel, args, all_args), arrays, operands);
    ERROR_TRY(launch_bind(&call));
    *domain = layout_shape(call.frame.extent, call.rank);
    return call.count > 0 ? launch_check_in_advance(&call) : SK_OK;
}

bool launch_writes_apart(const launch *call) {
    sk_box domain = {0};
    memcpy(domain.hi, call->frame.extent, sizeof domain.hi);
    return call->kernel->apart != NULL && part_ask(call, call->kernel->apart, &domain);
}
