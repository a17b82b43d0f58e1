/* What every target does before and after it runs a kernel. */
#include "calls/run.h"

#include "calls/careful.h"
#include "calls/stand_in.h"
#include "calls/target.h"
#include "core/distributed.h"
#include "core/error.h"
#include "core/fold.h"
#include "core/order.h"
#include "core/profile.h"
#include "cpu/launch.h"
#include "cpu/routine.h"
#include "device/launch.h"
#include "spu/pool.h"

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
    return call->ranks != NULL ? distributed->run(call, target) : launch_run_bound(call, target);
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

static sk_status finish(const launch *call, sk_status status) {
    for (uint32_t param = 0; call->has_scratch && param < call->kernel->param_count; param++) {
        if (call->operands[param].staged) {
            memory_release(&call->operands[param].scratch);
        }
    }
    return status;
}

sk_status launch_run_step(const sk_kernel *kernel, void *const *args, sk_target_id target,
                          struct sk_ranks *ranks, const struct launch_part *part) {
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
                                                      sk_stream *const *keepers,
                                                      struct sk_ranks *ranks, routine *may_become) {
    void *all_args[kernel->param_count + 1];
    sk_array arrays[kernel->param_count + 1];
    launch_operand operands[kernel->param_count + 1];
    launch call;
    launch_start(&call, kernel, launch_all_arguments(kernel, args, all_args), arrays, operands);
    call.keepers = keepers;
    call.may_become = may_become;
    call.ranks = ranks;
    sk_target_id target = SK_TARGET_SCALAR;
    return finish(&call, profile_is_on ? run_with_profile(&call) : run(&call, &target));
}

sk_status launch_run(const sk_kernel *kernel, void *const *args, sk_stream *const *keepers,
                     struct sk_ranks *ranks) {
    sk_status status = SK_OK;
    routine *fresh = NULL;
    return ranks == NULL && !profile_is_on &&
                   routine_run(kernel, args, target_choose, &status, &fresh)
               ? status
               : run_afresh(kernel, args, keepers, ranks, fresh);
}
