/* The ways into a launch, for sk_launch and for pipelines. None of them publishes a failure. */
#ifndef STREAMRT_CALLS_RUN_H
#define STREAMRT_CALLS_RUN_H

#include "core/launch.h"

/* See `keepers` and `ranks` in launch.h. */
sk_status launch_run(const sk_kernel *kernel, void *const *args, sk_stream *const *keepers,
                     struct sk_ranks *ranks);

/* Runs a kernel as part of another's launch, which has chosen the target. */
sk_status launch_run_step(const sk_kernel *kernel, void *const *args, sk_target_id target,
                          struct sk_ranks *ranks, const struct launch_part *part);

/* Runs a launch that is bound, in this process alone. */
sk_status launch_run_bound(launch *call, sk_target_id target);

#endif
