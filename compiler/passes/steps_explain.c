/* The words for what the passes over a pipeline decide. `on` is a set of targets. */
#include "passes/steps_explain.h"

#include "ir/remarks.h"

#include <string.h>

void steps_explain_obstacle(const ir_kernel *pipeline, uint32_t on, const ir_node *before,
                            const ir_node *call, obstacle why) {
    static const char *const words[] = {
        [OBSTACLE_LIMIT] = "one kernel for all of them would be too long",
        [OBSTACLE_UNFIT] = "one of the two prints, or reads an array that it scatters to",
        [OBSTACLE_AFTER_LAST] = "nothing can follow a kernel that scatters or keeps an order",
        [OBSTACLE_MUST_BE_LAST] =
            "a kernel that scatters or keeps an order can only follow plain maps",
        [OBSTACLE_VIEW] = "a view stands between what is written and what is read",
        [OBSTACLE_NEEDS_ALL] = "it needs an earlier call to have finished",
        [OBSTACLE_AFTER_FOLD] = "it comes after a reduction, and shares no stream with it",
        [OBSTACLE_UNRELATED] = "the two are not known to have one shape",
        [OBSTACLE_STENCIL] =
            "it gathers from an earlier result; the runtime may still run both tile by tile",
        [OBSTACLE_RECOMPUTES] =
            "it gathers from an earlier result, which would cost too much to compute again",
        [OBSTACLE_LOOPS] = "a loop would lose the tiles that suit it",
        [OBSTACLE_STEP] = "a step between the two makes the runtime finish its work",
        [OBSTACLE_RESULT] = "the result of a reduction is read between the two",
        [OBSTACLE_CONTROL] = "a branch or a loop stands between the two"};
    if (before && why != OBSTACLE_NONE && remarks_enter(pipeline, on))
        remarks_say(call->place, REMARK_UNFUSED, call->detail.step->kernel->name,
                    "kept apart from %s before it, since %s", before->detail.step->kernel->name,
                    words[why]);
    remarks_leave(pipeline);
}

static void say_saved(const ir_kernel *pipeline, const fusion *f, uint32_t stage,
                      const ir_node *call) {
    const ir_step *step = call->detail.step;
    for (uint32_t i = 0; i < step->given_count; i++)
        if (step->kernel->params[i].role == IR_ROLE_OUT &&
            !f->links[f->stages[stage].first_link + i].is_kept)
            remarks_say(call->place, REMARK_FUSED,
                        pipeline->pipeline->slots[step->given[i].slot].name,
                        "what this call writes there never goes to memory%s",
                        f->recomputes ? ": it is computed wherever it is read" : "");
}

void steps_explain_fusion(const ir_kernel *pipeline, uint32_t on, const fusion *f,
                          const ir_node *const *steps, uint32_t rounds) {
    if (!remarks_enter(pipeline, on))
        return;
    const ir_place *first = steps[0]->place;
    if (rounds > 1)
        remarks_say(first, REMARK_FUSED, NULL, "%u rounds of the loop run as one kernel, %s",
                    rounds, f->kernel.name);
    else if (f->stage_count == 1)
        remarks_say(first, REMARK_FUSED, f->kernel.name,
                    "it gets a copy for these constant arguments, which has no loops");
    for (uint32_t stage = 0; rounds == 1 && f->stage_count > 1 && stage < f->stage_count; steps++) {
        if (!(*steps)->detail.step->kernel)
            continue;
        remarks_say((*steps)->place, REMARK_FUSED, f->stages[stage].kernel->name,
                    "runs as part of one kernel, %s", f->kernel.name);
        say_saved(pipeline, f, stage++, *steps);
    }
    remarks_leave(pipeline);
}

static bool is_wait(const ir_node *node) {
    return node->op == IR_QUERY && node->detail.step->action == IR_ASK_FIELD;
}

/* The front end calls the slot of a result NAME_result. */
static void say_wait(const ir_pipeline *pipeline, const ir_node *node) {
    const char *slot = pipeline->slots[node->detail.step->given[0].slot].name;
    const char *end = strrchr(slot, '_');
    remarks_say(node->place, REMARK_WAITS,
                end ? arena_string(node->place->remarks->memory, slot, (size_t)(end - slot)) : slot,
                "the pipeline's own code uses this result, and then waits for the calls so far");
}

static bool is_call(const ir_node *node) {
    return node->op == IR_STEP && node->detail.step->action == IR_DO_CALL;
}

/* The runtime also runs its queue after a kernel that prints, and perhaps for a view. */
static bool may_end_queue(const ir_node *node) {
    return is_wait(node) ||
           (is_call(node) && ir_has(node->detail.step->kernel->body->body, IR_PRINT)) ||
           (node->op == IR_STEP && node->detail.step->action < IR_DO_GRID);
}

static bool is_whole(const ir_pipeline *pipeline, const ir_given *given) {
    return pipeline->slots[given->slot].root == given->slot;
}

static void say_node(const ir_node *node, void *state) {
    const ir_pipeline *pipeline = state;
    const ir_step *step = node->op == IR_STEP ? node->detail.step : NULL;
    if (is_wait(node) && remarks_at(node->place))
        say_wait(pipeline, node);
    else if (step && (step->action == IR_DO_SWAP || step->action == IR_DO_ASSIGN) &&
             is_whole(pipeline, &step->given[0]) && is_whole(pipeline, &step->given[1]))
        remarks_say(node->place, REMARK_QUEUED, NULL,
                    "this copies no elements: only what the names stand for changes");
    else if (ir_is_loop(node) && ir_contains(ir_body(node), is_call) &&
             !ir_contains(ir_body(node), may_end_queue))
        remarks_say(node->place, REMARK_QUEUED, NULL,
                    "the loop reads no result, so its calls are queued, and the runtime sees "
                    "several rounds at once");
}

void steps_explain_queue(const ir_kernel *pipeline, const ir_function *body) {
    if (remarks_enter(pipeline, UINT32_MAX))
        ir_walk(body->body, say_node, (void *)pipeline->pipeline);
    remarks_leave(pipeline);
}
