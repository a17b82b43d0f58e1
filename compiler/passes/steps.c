/* The order of the passes over a pipeline. */
#include "passes/steps.h"

#include "ir/rewrite.h"
#include "passes/explain.h"
#include "passes/launch.h"
#include "passes/passes.h"
#include "passes/steps_explain.h"

#include <stddef.h>

bool step_replaces(const ir_step *step, const ir_pipeline *pipeline, uint32_t argument) {
    const ir_given *given = &step->given[argument];
    if (given->kind != IR_GIVEN_STREAM || pipeline->slots[given->slot].root != given->slot)
        return false;
    if (step->action == IR_DO_CALL)
        return ir_role_replaces(step->kernel->params[argument].role);
    return argument == 0 && (step->action == IR_DO_NEW || step->action == IR_DO_GRID ||
                             step->action == IR_DO_CLEAR || step->action == IR_DO_ASSIGN);
}

/* A pipeline's own check has no instance to blame. */
static bool blame_none(ir_rewriter *r, const ir_node *node) {
    return node->op == IR_POSITION && ir_map(r, node, ir_int(r->b, IR_I64, -1));
}

/* Nothing is unrolled: the time goes in the kernels, and the body is for people to read. */
pipeline_plan plan_pipeline(planner *p, const ir_kernel *pipeline, bool for_devices) {
    ir_function *f = NULL;
    plan_replace(p, &f, pass_promote(pipeline->body), "pass_promote");
    PLAN_RUN(p, &f, pass_dead);
    PLAN_RUN(p, &f, pass_count);
    PLAN_RUN(p, &f, pass_dead);
    pipeline_plan planned = {0};
    const bool hands_on = for_devices && p->math != MATH_STRICT;
    PLAN_RUN_WITH(p, &f, steps_delay, pipeline, hands_on ? &planned : NULL, p->memory);
    PLAN_RUN(p, &f, pass_dead);
    PLAN_RUN_WITH(p, &f, steps_drop, pipeline, p->memory);
    planned.fusions = steps_choose_fusions(p, f, pipeline, for_devices);
    for (uint32_t i = 0; i < planned.fusions.count; i++) {
        const fusion *made = &planned.fusions.items[i];
        remarks_add_section(&made->kernel, pipeline->name,
                            made->recomputes ? EXPLAIN_DEVICES : UINT32_MAX);
    }
    steps_explain_queue(pipeline, f);
    f = plan_for_host(p, f);
    PLAN_RUN_WITH(p, &f, ir_rewrite, blame_none, NULL);
    planned.body = f;
    return planned;
}

void plan_release_pipeline(pipeline_plan *planned) {
    ir_function_free(planned->body);
    for (uint32_t i = 0; i < planned->derived_count; i++)
        ir_function_free(planned->derived[i]->body);
    for (uint32_t i = 0; i < planned->fusions.count; i++)
        fusion_release(&planned->fusions.items[i]);
}

ir_function *plan_reach(planner *p, const plan *shared) {
    ir_function *f = launch_reach(shared->general);
    if (f->body->yield_count > 0)
        return plan_for_host(p, f);
    ir_function_free(f);
    return NULL;
}
