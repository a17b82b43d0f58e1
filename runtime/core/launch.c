/* sk_launch: what every target does before and after it runs a kernel. */
#include "core/launch.h"

#include "core/careful.h"
#include "core/entry.h"
#include "core/error.h"
#include "core/fault.h"
#include "core/fold.h"
#include "core/layout.h"
#include "core/order.h"
#include "core/process.h"
#include "core/profile.h"
#include "core/stand_in.h"
#include "core/target.h"
#include "cpu/launch.h"
#include "cpu/routine.h"
#include "device/launch.h"
#include "pipeline/run.h"
#include "spread/spread.h"
#include "spu/pool.h"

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

static sk_status dispatch(launch *call, sk_target_id target) {
    if (call->count == 0) {
        ERROR_TRY(call->kernel->order ? order_run_empty(call) : SK_OK);
        fold_write_identities(call);
        return SK_OK;
    }
    if (target == SK_TARGET_SPU && call->kernel->order != NULL) {
        spu_begin_alone();
        const sk_status status = cpu_launch(call, target);
        spu_end_alone();
        return status;
    }
    return target_is_device(target) ? device_launch(call) : cpu_launch(call, target);
}

sk_status launch_run_bound(launch *call, sk_target_id target) {
    if (call->count > 0) {
        ERROR_TRY(launch_check_in_advance(call));
        if (careful_is_needed(call, target)) {
            return careful_run(call, target);
        }
    }
    return call->may_stand_in || target_is_device(target) ? stand_in_run(call, target, dispatch)
                                                          : dispatch(call, target);
}

static sk_status run_bound(launch *call, sk_target_id target) {
    return call->ranks != NULL ? spread_run(call, target) : launch_run_bound(call, target);
}

/* Not inlined, so that none of its arithmetic can move outside the floating-point guard. */
__attribute__((noinline)) static sk_status run(launch *call, sk_target_id *target) {
    ERROR_TRY(launch_bind(call));
    ERROR_TRY(target_choose(call->kernel, target));
    return run_bound(call, *target);
}

/* Calls that were refused or that failed are left out. */
static sk_status run_with_profile(launch *call) {
    sk_target_id target = SK_TARGET_SCALAR;
    profile_begin();
    ERROR_TRY(run(call, &target));
    size_t bytes = 0;
    for (uint32_t param = 0; param < call->kernel->param_count; param++) {
        if (call->operands[param].stream != NULL) {
            bytes += route_bytes(&((const sk_stream *)call->frame.args[param])->way);
        }
    }
    profile_end(call->kernel->name, target_name(target), bytes);
    return SK_OK;
}

uint32_t launch_argument_count(const sk_kernel *kernel) {
    uint32_t count = kernel->param_count;
    for (uint32_t index = 0; index < kernel->scatter_count; index++) {
        count -= kernel->scatters[index].old_values != 0 ? 1 : 0;
    }
    return count;
}

/* Gives the arguments of all the parameters. It uses `all` where some are hidden. */
static void *const *add_old_values(const sk_kernel *kernel, void *const *args, void **all) {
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
    launch_start(&call, kernel, add_old_values(kernel, args, all_args), arrays, operands);
    ERROR_TRY(launch_bind(&call));
    *domain = layout_shape(call.frame.extent, call.rank);
    return call.count > 0 ? launch_check_in_advance(&call) : SK_OK;
}

static sk_status finish(const launch *call, sk_status status) {
    for (uint32_t param = 0; call->has_scratch && param < call->kernel->param_count; param++) {
        if (call->operands[param].staged) {
            memory_release(&call->operands[param].scratch);
        }
    }
    return status;
}

sk_status launch_run_step(const sk_kernel *kernel, void *const *args, sk_target_id target,
                          sk_ranks *ranks, const struct launch_part *part) {
    sk_array arrays[kernel->param_count];
    launch_operand operands[kernel->param_count];
    launch call;
    launch_start(&call, kernel, args, arrays, operands);
    call.ranks = ranks;
    call.part = part;
    ERROR_TRY(launch_bind(&call));
    return finish(&call, run_bound(&call, target));
}

__attribute__((noinline)) static sk_status run_afresh(const sk_kernel *kernel, void *const *args,
                                                      sk_stream *const *keepers, sk_ranks *ranks,
                                                      routine *may_become) {
    void *all_args[kernel->param_count + 1];
    sk_array arrays[kernel->param_count + 1];
    launch_operand operands[kernel->param_count + 1];
    launch call;
    launch_start(&call, kernel, add_old_values(kernel, args, all_args), arrays, operands);
    call.keepers = keepers;
    call.may_become = may_become;
    call.ranks = ranks;
    sk_target_id target = SK_TARGET_SCALAR;
    return finish(&call, profile_is_on ? run_with_profile(&call) : run(&call, &target));
}

sk_status launch_run(const sk_kernel *kernel, void *const *args, sk_stream *const *keepers,
                     sk_ranks *ranks) {
    sk_status status = SK_OK;
    routine *fresh = NULL;
    return ranks == NULL && !profile_is_on && routine_run(kernel, args, &status, &fresh)
               ? status
               : run_afresh(kernel, args, keepers, ranks, fresh);
}

static sk_status run_call(const sk_kernel *kernel, void *const *args, sk_ranks *ranks) {
    return kernel->pipeline != NULL ? pipeline_run(kernel, args, ranks)
                                    : launch_run(kernel, args, NULL, ranks);
}

static sk_status run_wherever_streams_lie(const sk_kernel *kernel, void *const *args) {
    sk_ranks *const ranks = spread_find_ranks(kernel, args);
    if (ranks == NULL) {
        return run_call(kernel, args, NULL);
    }
    const sk_status status = spread_note_call(ranks, kernel, args);
    return spread_conclude_call(ranks, kernel, args,
                                status == SK_OK ? run_call(kernel, args, ranks) : status);
}

sk_status sk_launch(const sk_kernel *kernel, void *const *args) {
    const process_floats floats = process_enter_floats();
    const sk_status status = atomic_load_explicit(&ranks_are_used, memory_order_relaxed)
                                 ? run_wherever_streams_lie(kernel, args)
                                 : run_call(kernel, args, NULL);
    process_leave_floats(floats);
    return status == SK_OK ? SK_OK : error_publish(kernel->name, status);
}
