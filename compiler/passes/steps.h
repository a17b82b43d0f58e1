/* The passes over a pipeline's body, and what they leave for printing. */
#ifndef STREAMCC_PASSES_STEPS_H
#define STREAMCC_PASSES_STEPS_H

#include "ir/pipeline.h"
#include "ir/rewrite.h"
#include "passes/fusion.h"

typedef struct pipeline_plan {
    ir_function *body;         /* ready to print */
    const ir_kernel **derived; /* by steps_hand_on */
    uint32_t derived_count;
    fusion_list fusions;
} pipeline_plan;

/* Reads each result of a reduction only where it is first used, so that calls go on being queued.
 * Unless `planned` is null, calls are no such use where steps_hand_on can help it. */
ir_function *steps_delay(const ir_function *source, const ir_kernel *pipeline,
                         pipeline_plan *planned, arena *lasting);

/* Copies a step, some of whose operands `wait` for results, as a call of a kernel that reads those
 * results itself. Returns that kernel, or null, with nothing built, if there can be none. */
const ir_kernel *steps_hand_on(ir_rewriter *r, const ir_node *call, const bool *waits,
                               const ir_pipeline *pipeline, arena *memory);

/* Drops the contents of each stream after the last call that reads them. The new steps go in
 * `memory`. */
ir_function *steps_drop(const ir_function *source, const ir_kernel *pipeline, arena *memory);

/* The rows of calls that one kernel can do the work of, the longest first. Where `for_devices` is
 * set, they include those that compute a stencil's input again for each of its readers. */
fusion_list steps_choose_fusions(planner *p, const ir_function *body, const ir_kernel *pipeline,
                                 bool for_devices);

pipeline_plan plan_pipeline(planner *p, const ir_kernel *pipeline, bool for_devices);
void plan_release_pipeline(pipeline_plan *planned);

/* Ready to print: see launch_reach. Null for a kernel that gathers nothing. */
ir_function *plan_reach(planner *p, const plan *shared);

/* Whether a step's argument stands for a whole stream that it sets without reading. */
bool step_replaces(const ir_step *step, const ir_pipeline *pipeline, uint32_t argument);

#endif
