/* Reductions in which each box is a piece of one row, long enough for a sum across lanes. */
#ifndef STREAMRT_CPU_ROWS_H
#define STREAMRT_CPU_ROWS_H

#include "core/launch.h"

/* All results have one shape, and `results` has packed memory for each, by parameter. Returns
 * false, having done nothing, if the launch is not of that kind. */
bool rows_run(const launch *call, const sk_code *code, int threads, char *const *results,
              sk_fault *fault);

#endif
