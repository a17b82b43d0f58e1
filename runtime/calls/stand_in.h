/* Packed temporaries that take the place of the streams that a target cannot use as they are. */
#ifndef STREAMRT_CALLS_STAND_IN_H
#define STREAMRT_CALLS_STAND_IN_H

#include "core/launch.h"

typedef sk_status stand_in_runner(launch *call, sk_target_id target);

/* Fills the stand-ins of a bound launch, runs it, and if that succeeds copies the written ones
 * back. */
sk_status stand_in_run(launch *call, sk_target_id target, stand_in_runner *run);

#endif
