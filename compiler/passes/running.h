/* A reduction to a smaller stream as a map, for boxes that are too narrow for a sum across lanes.
 */
#ifndef STREAMCC_PASSES_RUNNING_H
#define STREAMCC_PASSES_RUNNING_H

#include "passes/plan.h"

/* The plan of the map that sk_kernel's `running` describes, for plan_variants and plan_release. Its
 * kernel is null if there is no use for one. */
plan running_plan(planner *p, const plan *shared);

#endif
