/* The kernels that take a kernel's place where it matters which instances collide in a scatter
 * array, and they are not known to stay apart. The runtime's sk_careful says what each does. */
#ifndef STREAMCC_PASSES_CAREFUL_H
#define STREAMCC_PASSES_CAREFUL_H

#include "passes/plan.h"

typedef enum careful_step {
    CAREFUL_CLAIMS,
    CAREFUL_IN_ORDER,
    CAREFUL_REST,
    CAREFUL_STEPS
} careful_step;

/* Gives null if the kernel has no use for the step. The caller frees its body. */
ir_kernel *careful_kernel(planner *p, const plan *shared, careful_step step);

#endif
