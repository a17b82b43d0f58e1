/* Chooses the shape of a launch's groups, and splits its domain into grids that a device takes. */
#ifndef STREAMRT_DEVICE_GRID_H
#define STREAMRT_DEVICE_GRID_H

#include "core/launch.h"
#include "drivers/backend.h"

typedef struct grid_plan {
    int64_t extent[4];  /* in positions, or for SK_LAYOUT_BOXES in cells */
    int64_t threads[2]; /* of a group */
    int64_t depth;      /* the planes of a group, in each grid that has so many */
    int32_t steps;
    int32_t cut[SK_CUT_COUNT][4];
    int64_t cover[4];   /* the positions of one group */
    int64_t span[4];    /* the most positions of one grid */
    int64_t section[4]; /* no grid crosses a multiple of this */
    int64_t groups[4];  /* of all the grids together; none lies in two of the launch's regions */
} grid_plan;

/* One grid of a plan. */
typedef struct grid_part {
    sk_box box;
    int64_t first_group[4]; /* among the plan's */
    int64_t groups[4];
} grid_part;

grid_plan grid_plan_launch(const launch *call, const sk_device_entry *entry,
                           const device_info *info, int64_t max_group);

/* Whether the entry's groups make their updates in shared memory, and so take many steps. */
bool grid_has_tallies(const launch *call, const sk_device_entry *entry);

/* The threads that should share each instance of an entry with teams. */
int64_t grid_team_size(const launch *call, const sk_device_entry *entry, const device_info *info);

/* The first part is a largest one. grid_next_part returns false after the last. */
grid_part grid_first_part(const grid_plan *plan);
bool grid_next_part(const grid_plan *plan, grid_part *part);

device_grid grid_of_part(const grid_plan *plan, const grid_part *part);

#endif
