/* Runs a launch on a device. */
#ifndef STREAMRT_DEVICE_LAUNCH_H
#define STREAMRT_DEVICE_LAUNCH_H

#include "core/launch.h"

/* The launch is bound, its domain is not empty, and its owner can use each stream that has a
 * storage as it is. */
sk_status device_launch(launch *call);

#endif
