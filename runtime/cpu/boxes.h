/* Reductions to a smaller stream whose boxes have short rows. */
#ifndef STREAMRT_CPU_BOXES_H
#define STREAMRT_CPU_BOXES_H

#include "core/launch.h"

/* Whether boxes_run is the way to run a launch. */
bool boxes_suit(const launch *call, sk_target_id target);

/* Runs a launch whose arrays are in place and whose interior is known, and writes its results
 * unless it gives a fault. */
sk_status boxes_run(const launch *call, sk_target_id target, int threads, sk_fault *fault);

#endif
