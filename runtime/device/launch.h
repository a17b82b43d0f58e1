/* Runs a launch on a device. */
#ifndef STREAMRT_DEVICE_LAUNCH_H
#define STREAMRT_DEVICE_LAUNCH_H

#include "core/launch.h"

/* The launch is bound, its domain is not empty, and target_choose has accepted the device. */
sk_status device_launch(launch *call, sk_target_id target);

#endif
