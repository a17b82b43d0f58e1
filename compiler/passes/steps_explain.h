/* The remarks on a pipeline: which calls are fused, what keeps others apart, and where it waits. */
#ifndef STREAMCC_PASSES_STEPS_EXPLAIN_H
#define STREAMCC_PASSES_STEPS_EXPLAIN_H

#include "passes/fusion.h"

/* What keeps a call from joining those before it. */
typedef enum obstacle {
    OBSTACLE_NONE,
    OBSTACLE_LIMIT,
    OBSTACLE_UNFIT,
    OBSTACLE_AFTER_LAST,
    OBSTACLE_MUST_BE_LAST,
    OBSTACLE_VIEW,
    OBSTACLE_NEEDS_ALL,
    OBSTACLE_AFTER_FOLD,
    OBSTACLE_UNRELATED,
    OBSTACLE_STENCIL,
    OBSTACLE_RECOMPUTES,
    OBSTACLE_LOOPS,
    OBSTACLE_STEP,
    OBSTACLE_RESULT,
    OBSTACLE_CONTROL
} obstacle;

/* Says nothing unless there is a call before, and an obstacle. */
void steps_explain_obstacle(const ir_kernel *pipeline, uint32_t on, const ir_node *before,
                            const ir_node *call, obstacle why);

/* `steps` starts with the first of the fusion's calls, which span so many `rounds` of a loop. */
void steps_explain_fusion(const ir_kernel *pipeline, uint32_t on, const fusion *f,
                          const ir_node *const *steps, uint32_t rounds);

/* Says where the finished body waits for a result, and which loops and swaps do not. */
void steps_explain_queue(const ir_kernel *pipeline, const ir_function *body);

#endif
