/* Folds whose code writes terms, as under -strict, without room for all of those at once. */
#ifndef STREAMRT_CPU_TERMS_H
#define STREAMRT_CPU_TERMS_H

#include "core/launch.h"

/* If terms_run is the way to run a launch, this lays out its terms, with no memory behind them, and
 * returns true. */
bool terms_prepare(launch *call);

/* Runs a launch whose other arrays are in place and whose interior is known, and writes its results
 * unless it gives a fault. */
sk_status terms_run(const launch *call, sk_target_id target, int threads, sk_fault *fault);

#endif
