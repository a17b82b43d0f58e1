/* Launches of SK_LAYOUT_BOXES, which fold into streams and leave those on the device. */
#ifndef STREAMRT_DEVICE_RESULTS_H
#define STREAMRT_DEVICE_RESULTS_H

#include "device/device.h"
#include "device/grid.h"

/* Whether a launch has more than one box, and few enough cells for 32-bit offsets. */
bool results_suit(const launch *call);

/* Sets the plan's cut, its threads, and its extents, which count cells. */
void results_cut(grid_plan *plan, const launch *call, const device_info *info, int64_t max_group);

/* The rest need the lock. This gives each result a buffer, and points its array at its cells: the
 * same buffer, where each element is one cell. */
sk_status results_place(device *owner, launch *call, const grid_plan *plan);

/* Before the grids, queues the zeroing of what no fold writes. */
sk_status results_clear(device *owner, const launch *call);

/* After the grids, queues the folding of the cells. The faults of `channels` spoil the results. */
sk_status results_finish(device *owner, const launch *call, const grid_plan *plan,
                         uint64_t channels);

/* Whether some result lies in the caller's memory, and then brings those there. */
bool results_need_host(const launch *call);
sk_status results_deliver(device *owner, const launch *call);

/* Whether the launch's keepers can take its results, and then queues the folding of its groups'
 * partial results into them. */
bool results_can_be_kept(const launch *call);
sk_status results_keep(device *owner, const launch *call, void *partials, const int64_t groups[4],
                       uint64_t channels);

#endif
