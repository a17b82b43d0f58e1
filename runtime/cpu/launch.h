/* Runs a launch on the CPU. */
#ifndef STREAMRT_CPU_LAUNCH_H
#define STREAMRT_CPU_LAUNCH_H

#include "core/launch.h"

/* The launch is bound, and its domain is not empty. */
sk_status cpu_launch(launch *call, sk_target_id target);

#endif
