/* Runs a kernel that keeps an order on the CPU. */
#ifndef STREAMRT_CPU_ORDERED_H
#define STREAMRT_CPU_ORDERED_H

#include "core/launch.h"

/* The launch has its arrays and its interior. `work` counts vector operations. */
sk_status ordered_run(const launch *call, sk_target_id target, int64_t work, int threads);

/* The same for a launch with too little work to share. Returns false, having done nothing, unless
 * it is one short row. */
bool ordered_run_small(launch *call, sk_target_id target, sk_status *status);

#endif
