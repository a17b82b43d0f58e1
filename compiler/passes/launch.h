/* What the host decides at launch, from shapes and scalars, so that instances need not. */
#ifndef STREAMCC_PASSES_LAUNCH_H
#define STREAMCC_PASSES_LAUNCH_H

#include "ir/module.h"
#include "passes/library.h"

typedef struct launch_split {
    ir_function *host;
    ir_function *kernel;
} launch_split;

/* A function that fails where the launch is bound to, and the kernel without the assertions that
 * this settles. */
launch_split launch_check(const ir_function *source);

/* The kernel as it runs away from the edges that it tests for itself, and a function that yields
 * whether a box is that far from them. */
launch_split launch_typical(const ir_function *source);

/* Takes that further: a loop between two places a fixed way from the position counts from those
 * distances instead, alike in every instance. */
launch_split launch_rebase(launch_split typical);

typedef struct launch_interior {
    ir_function *fits; /* yields whether `kernel` may run on the box */
    ir_function *kernel;
    bool *near; /* by parameter: its offsets fit 32 bits */
    bool drops_checks;
} launch_interior;

/* The kernel as it is where no subscript with a known range leaves its array, and where no input is
 * broadcast along x. The box must also pass `typical`, the test of launch_typical. */
launch_interior launch_find_interior(const ir_kernel *kernel, const ir_function *source,
                                     const ir_function *typical, arena *memory);

/* A function that yields the weight of all that one instance runs, as an f32. Unless `calls` is
 * null, it weighs those. */
typedef uint32_t launch_weigher(const ir_node *node);
ir_function *launch_cost(const ir_function *source, launch_weigher *weigh, library *calls);

/* A function that yields the spans of subscripts that may be read from within a box. Each is a
 * parameter, an axis and an ir_boundary, as constants, and then the i64 from which and up to which.
 */
enum { LAUNCH_SPAN_SIZE = 5 };
ir_function *launch_reach(const ir_function *source);

#endif
