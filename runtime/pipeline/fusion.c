/* Finds rows of queued calls that are just what one of the pipeline's fused kernels was made for.
 */
#include "calls/target.h"
#include "core/error.h"
#include "core/layout.h"
#include "device/device.h"
#include "pipeline/queue.h"

#define SHORT_LAUNCH 4096

typedef struct candidate {
    const sk_fusion *fusion;
    queued_call *const *calls;
    const queued_argument **arguments; /* by link */
    const sk_param **params;
    uint32_t link_count;
    int64_t extent[4];
} candidate;

static bool has_extent(sk_shape shape, const int64_t wanted[4]) {
    int64_t extent[4];
    return layout_from_shape(shape, 1, extent) == SK_OK &&
           memcmp(extent, wanted, sizeof extent) == 0;
}

/* OpenCL on a CPU loses more by computing things again than it saves, unless launches are short. */
static bool is_large_for_cpu(const sk_run *run, sk_shape domain) {
    int64_t extent[4];
    return run->device != NULL && run->device->info.is_cpu &&
           layout_from_shape(domain, 1, extent) == SK_OK && layout_count(extent) > SHORT_LAUNCH;
}

static bool has_stages(const sk_run *run, const sk_fusion *fusion, uint32_t first) {
    /* Across ranks, ordered code may need the CPU. */
    bool same = first + fusion->stage_count <= run->queued && !run->is_mixed &&
                !(run->ranks != NULL && fusion->recomputes && fusion->kernel->order != NULL);
    for (uint32_t stage = 0; same && stage < fusion->stage_count; stage++) {
        const queued_call *const call = run->queue[first + stage];
        same = call->kernel == fusion->stages[stage] && !call->is_alone;
    }
    sk_target_id target = SK_TARGET_SCALAR;
    return same && target_choose(fusion->kernel, &target) == SK_OK &&
           fusion->kernel->code[target].variant_count > 0 &&
           !(fusion->recomputes && is_large_for_cpu(run, run->queue[first]->domain));
}

/* Whether what the argument reads comes from where the kernel takes it. */
static bool reads_as_linked(const candidate *c, uint32_t index) {
    const sk_link *const links = c->fusion->links;
    value *const source = c->arguments[index]->before;
    if (links[index].maker >= 0) {
        return source == c->arguments[links[index].maker]->after;
    }
    for (uint32_t earlier = 0; earlier < index; earlier++) {
        const queued_argument *const other = c->arguments[earlier];
        if (other->after == source ||
            (links[earlier].before == links[index].before && other->before != source)) {
            return false;
        }
    }
    const bool became_gather =
        c->params[index]->role != SK_ROLE_GATHER &&
        c->fusion->kernel->params[links[index].before].role == SK_ROLE_GATHER;
    return !became_gather ||
           memcmp(value_stream(source)->layout.extent, c->extent, sizeof c->extent) == 0;
}

static bool follows_link(const candidate *c, uint32_t index) {
    const sk_link *const link = &c->fusion->links[index];
    const queued_argument *const argument = c->arguments[index];
    if (link->constant != NULL) {
        return memcmp(link->constant, argument->data, sk_type_size(c->params[index]->type)) == 0;
    }
    const value *const result = argument->after;
    if (result != NULL && link->after < 0 &&
        (result->state == VALUE_VIEW ||
         result->holders != queue_count_uses(c->calls, c->fusion->stage_count, result))) {
        return false;
    }
    if (argument->before != NULL) {
        return reads_as_linked(c, index);
    }
    return result == NULL || (link->before < 0 && link->maker < 0);
}

static bool matches(candidate *c) {
    if (layout_from_shape(c->calls[0]->domain, 1, c->extent) != SK_OK) {
        return false;
    }
    for (queued_call *const *call = c->calls; call < c->calls + c->fusion->stage_count; call++) {
        if (!has_extent((*call)->domain, c->extent)) {
            return false;
        }
        for (uint32_t param = 0; param < (*call)->kernel->param_count; param++) {
            c->arguments[c->link_count] = &(*call)->arguments[param];
            c->params[c->link_count] = &(*call)->kernel->params[param];
            if (!follows_link(c, c->link_count++)) {
                return false;
            }
        }
    }
    return true;
}

static void take_arguments(queued_call *fused, const candidate *c) {
    for (uint32_t index = 0; index < c->link_count; index++) {
        const sk_link *const link = &c->fusion->links[index];
        const queued_argument *const from = c->arguments[index];
        queued_argument *const to = link->before < 0 ? NULL : &fused->arguments[link->before];
        if (to != NULL && c->params[index]->role == SK_ROLE_VALUE) {
            memcpy(to->data, from->data, sk_type_size(c->params[index]->type));
        } else if (to != NULL && to->before == NULL) {
            to->before = value_hold(from->before);
        }
        if (link->after >= 0) {
            fused->arguments[link->after].after = value_hold(from->after);
        }
    }
}

static sk_status try_fusion(sk_run *run, const sk_fusion *fusion, uint32_t first, bool *applied) {
    uint32_t link_count = 0;
    for (uint32_t stage = 0; stage < fusion->stage_count; stage++) {
        link_count += fusion->stages[stage]->param_count;
    }
    const queued_argument *arguments[link_count + 1];
    const sk_param *params[link_count + 1];
    queued_call **const calls = run->queue + first;
    candidate c = {.fusion = fusion, .calls = calls, .arguments = arguments, .params = params};
    *applied = matches(&c);
    if (!*applied) {
        return SK_OK;
    }
    queued_call *fused = NULL;
    ERROR_TRY(queue_make_call(&fused, fusion->kernel, calls[0]->at));
    fused->domain = calls[fusion->stage_count - 1]->domain;
    take_arguments(fused, &c);
    for (uint32_t stage = 0; stage < fusion->stage_count; stage++) {
        queue_free_call(calls[stage]);
    }
    run->queued -= fusion->stage_count - 1;
    calls[0] = fused;
    memmove(calls + 1, calls + fusion->stage_count,
            (run->queued - first - 1) * sizeof(queued_call *));
    return SK_OK;
}

sk_status fusion_apply(sk_run *run) {
    const sk_pipeline *const pipeline = run->kernel->pipeline;
    for (uint32_t first = 0; first < run->queued; first++) {
        bool applied = false;
        for (uint32_t index = 0; !applied && index < pipeline->fusion_count; index++) {
            if (has_stages(run, &pipeline->fusions[index], first)) {
                ERROR_TRY(try_fusion(run, &pipeline->fusions[index], first, &applied));
            }
        }
    }
    return SK_OK;
}
