/* Chooses among the entries that a kernel has for a device. */
#ifndef STREAMRT_DEVICE_CHOICE_H
#define STREAMRT_DEVICE_CHOICE_H

#include "core/launch.h"
#include "device/device.h"

/* Finds the first entry that suits a launch, whose arrays are placed and whose interior is known.
 * Shapes, scalars and alignment decide, never a timing, so that results repeat. */
sk_status choice_find_entry(device *owner, const launch *call, const sk_device_entry **entry,
                            const device_function **function);

/* The kernel's entry that `takes_views`, if it has one that is right for the bound launch. */
const sk_device_entry *choice_find_views(const device *owner, const launch *call);

#endif
