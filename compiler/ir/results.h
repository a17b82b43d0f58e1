/* The interpreter's reductions and scans, from the terms of all instances. */
#ifndef STREAMCC_IR_RESULTS_H
#define STREAMCC_IR_RESULTS_H

#include "ir/interpret.h"

/* Runs the kernel's `combine` on its arguments, and leaves its yields in their place. Returns false
 * if it did not finish. */
typedef bool ir_combiner(void *state, uint64_t *values);

/* `terms` has a value for each fold of each instance, in row-major order. Returns false if a
 * combiner did not finish, or had no element to start from. */
bool ir_write_results(const ir_kernel *kernel, const ir_launch *launch, const uint64_t *terms,
                      ir_combiner *combine, void *state);

#endif
