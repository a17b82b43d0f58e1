/* The ways into a launch, for sk_launch and for pipelines. None of them publishes a failure. */
#ifndef STREAMRT_CORE_ENTRY_H
#define STREAMRT_CORE_ENTRY_H

#include "core/launch.h"

/* How many of the kernel's parameters take an argument. */
uint32_t launch_argument_count(const sk_kernel *kernel);

/* Checks a stream's type, and that it can be written if it must. */
sk_status launch_check_stream(const sk_param *param, const sk_stream *stream);

/* Readies a launch for launch_bind. Each of the three arrays has an entry for each parameter. */
void launch_start(launch *call, const sk_kernel *kernel, void *const *args, sk_array *arrays,
                  launch_operand *operands);

/* Makes the checks that need no stream's contents, and gives the domain. */
sk_status launch_try(const sk_kernel *kernel, void *const *args, sk_shape *domain);

/* See `keepers` and `ranks` in launch.h. */
sk_status launch_run(const sk_kernel *kernel, void *const *args, sk_stream *const *keepers,
                     struct sk_ranks *ranks);

/* Runs a kernel as part of another's launch, which has chosen the target. */
sk_status launch_run_step(const sk_kernel *kernel, void *const *args, sk_target_id target,
                          struct sk_ranks *ranks, const struct launch_part *part);

/* Both take a launch that is bound, and the second runs it in this process alone. */
sk_status launch_check_in_advance(const launch *call);
sk_status launch_run_bound(launch *call, sk_target_id target);

#endif
