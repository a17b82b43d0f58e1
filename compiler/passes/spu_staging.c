/* What the SPE's driver does with each parameter. */
#include "passes/spu.h"

static spu_use use_of(const ir_param *param, bool writes_terms) {
    switch (param->role) {
    case IR_ROLE_VALUE:
        return SPU_VALUE;
    case IR_ROLE_IN:
        return SPU_IN;
    case IR_ROLE_OUT:
        return SPU_OUT;
    case IR_ROLE_INOUT:
        return SPU_INOUT;
    case IR_ROLE_GATHER:
        return SPU_CACHED;
    case IR_ROLE_SCATTER:
        return param->update == IR_PUT ? SPU_SENT : SPU_UNUSED;
    case IR_ROLE_VOUT:
        return SPU_SENT;
    case IR_ROLE_PUSH_COUNT:
        return SPU_COUNTER;
    case IR_ROLE_REDUCE:
    case IR_ROLE_REDUCE_STREAM:
        return writes_terms ? SPU_OUT : SPU_UNUSED;
    default:
        return SPU_UNUSED;
    }
}

static spu_staging *staging_of(const ir_kernel *kernel, const spu_param *params, arena *memory) {
    spu_staging *staging = ARENA_ARRAY(memory, spu_staging, 1);
    bool *remote = ARENA_ARRAY(memory, bool, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++)
        remote[i] = params[i].use == SPU_CACHED || params[i].use == SPU_SENT;
    *staging = (spu_staging){.kernel = kernel, .params = params, .remote = remote};
    return staging;
}

spu_staging *spu_stage(const plan *shared, const ir_kernel *kernel, const bool *windowed,
                       arena *memory) {
    spu_param *params = ARENA_ARRAY(memory, spu_param, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        spu_use use = use_of(&kernel->params[i], shared->traits.writes_terms);
        if (i >= shared->kernel->param_count)
            use = use == SPU_VALUE ? SPU_BLOCK : SPU_CARRIED;
        params[i] = (spu_param){windowed && windowed[i] ? SPU_WINDOW : use, 1};
    }
    return staging_of(kernel, params, memory);
}

/* Of the kernel's own parameters, a combiner can name only values and gather arrays. */
const spu_staging *spu_stage_tree(const ordered_plan *order, tree_way climb, arena *memory) {
    const ir_kernel *kernel = &order->on_cpu;
    spu_param *params = ARENA_ARRAY(memory, spu_param, kernel->param_count);
    for (uint32_t i = 0; i < kernel->param_count; i++) {
        const spu_use use = use_of(&kernel->params[i], false);
        const bool named =
            i <= order->kernel->param_count && (use == SPU_VALUE || use == SPU_CACHED);
        params[i] = (spu_param){named ? use : SPU_UNUSED, 1};
    }
    for (uint32_t i = 0; i < order->result_count; i++) {
        params[ordered_array(order, i, TREE_NODES)] = (spu_param){SPU_IN, order->radix};
        params[ordered_array(order, i, TREE_CARRIES)].use =
            climb == TREE_DOWN ? SPU_IN : SPU_UNUSED;
        params[ordered_array(order, i, TREE_OUT)] =
            (spu_param){SPU_OUT, climb == TREE_DOWN ? order->radix : 1};
    }
    spu_staging *staging = staging_of(kernel, params, memory);
    staging->tree = climb == TREE_ACROSS ? SPU_ALONG_Y : SPU_ALONG_X;
    return staging;
}
