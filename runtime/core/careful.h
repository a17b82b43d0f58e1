/* Runs a kernel as the steps of its sk_careful, where collisions in its scatter arrays matter. */
#ifndef STREAMRT_CORE_CAREFUL_H
#define STREAMRT_CORE_CAREFUL_H

#include "core/launch.h"
#include "core/target.h"

/* All take a launch that is bound and not empty. */

/* What the kernel's `apart` says, if it has one. */
bool careful_writes_apart(const launch *call);

static inline bool careful_is_needed(const launch *call, sk_target_id target) {
    const sk_careful *const careful = &call->kernel->careful;
    return careful->steps[SK_CAREFUL_STEPS - 1] != NULL &&
           (careful->on_cpu || target_is_device(target)) && !careful_writes_apart(call);
}

sk_status careful_run(const launch *call, sk_target_id target);

#endif
