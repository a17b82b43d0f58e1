/* Runs a launch on the CPU. */
#ifndef STREAMRT_CPU_LAUNCH_H
#define STREAMRT_CPU_LAUNCH_H

#include "core/launch.h"

/* The launch is bound, and its domain is not empty. */
sk_status cpu_launch(launch *call, sk_target_id target);

/* Whether code can use a stream where it lies, in any role. */
bool cpu_takes_in_place(const sk_stream *stream);

/* In vector operations, of which a core does a few in a nanosecond. */
int64_t cpu_estimate_work(const launch *call, sk_target_id target);

#endif
