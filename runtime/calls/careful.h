/* Runs a kernel as the steps of its sk_careful, where collisions in its scatter arrays matter. */
#ifndef STREAMRT_CALLS_CAREFUL_H
#define STREAMRT_CALLS_CAREFUL_H

#include "calls/target.h"
#include "core/launch.h"

/* Both take a launch that is bound and not empty. */

static inline bool careful_is_needed(const launch *call, sk_target_id target) {
    const sk_careful *const careful = &call->kernel->careful;
    return careful->steps[SK_CAREFUL_STEPS - 1] != NULL &&
           (careful->on_cpu || target_is_device(target)) && !launch_writes_apart(call);
}

sk_status careful_run(const launch *call, sk_target_id target);

#endif
