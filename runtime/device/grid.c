/* The geometry of device launches. */
#include "device/grid.h"

#include "core/integer.h"
#include "device/results.h"

#include <stdlib.h>

#define WARP 32
#define SMALLEST_SPREAD_GROUP 64
#define PLANES_PER_UNIT 64 /* from which a group takes several */

/* CUDA's limit on a grid's y and z, which OpenCL on the same card has too. */
#define MOST_GROUPS 65535
/* Keeps the numbers of a grid's threads within 32 bits. */
#define WIDEST_GRID (INT64_C(1) << 30)

/* A fold wants enough groups to keep each unit busy, and few enough to combine on the host. A
 * short one does better with no more than run at once. */
#define FOLD_GROUPS_PER_UNIT 16
#define SHORT_FOLD_GROUPS_PER_UNIT 4
/* Each group with tallies pays for clearing them and adding them up, so there are few: this many
 * come in whole waves, for most numbers that run at once. */
#define TALLY_GROUPS_PER_UNIT 12

/* The iterations that each thread of a team should be left with: enough to outweigh its set-up,
 * fewer while the team is too small to read memory well, and more where it meets at barriers. */
#define SMALL_TEAM 4
#define TRIPS_IN_SMALL_TEAM 4
#define TRIPS_WITHIN_WARP 8
#define TRIPS_ACROSS_WARPS 16
/* So many neighbours along x read a whole sector of memory. */
#define NARROWEST_ROW 8
/* The bytes of a thread's stack that a group may take on a CPU. */
#define GROUP_STACK (1 << 20)

/* A small launch on a GPU takes smaller groups, so that it reaches more multiprocessors. */
static int64_t choose_group_size(const device_info *info, int64_t max_group, int64_t threads) {
    int64_t size = integer_power_of_two_down(integer_clamp(max_group, 1, SK_MAX_GROUP));
    while (!info->is_cpu && size > SMALLEST_SPREAD_GROUP && threads < 2 * info->unit_count * size) {
        size /= 2;
    }
    return size;
}

/* A warp lies along a row, and the rest of the group goes to further rows, which share what they
 * gather. Sizes are powers of two, since some drivers compile the kernel anew for each shape. */
static void shape_group(grid_plan *plan, const device_info *info, int64_t size, int64_t best_width,
                        const int64_t tiles[2], bool is_one_plane) {
    const int64_t width = integer_power_of_two_up(tiles[0]);
    const int64_t rows = integer_divide(size, integer_min(integer_min(width, best_width), size));
    plan->threads[1] =
        integer_min(integer_min(rows, integer_power_of_two_up(tiles[1])), info->max_group[1]);
    const int64_t columns = integer_min(integer_divide(size, plan->threads[1]), info->max_group[0]);
    plan->threads[0] = is_one_plane ? columns : integer_min(columns, width);
}

/* Rows that are shorter than a warp lie end to end in it, and so do planes that are smaller than a
 * group. */
static void pack_group(grid_plan *plan, const device_info *info, int64_t size,
                       const int64_t tiles[2]) {
    const int64_t planes = plan->extent[2];
    if (!info->is_cpu && tiles[0] < integer_min(WARP, integer_min(size, info->max_group[0])) &&
        tiles[1] * planes >= size) {
        plan->threads[0] = tiles[0];
        plan->threads[1] = integer_min(integer_min(size / tiles[0], tiles[1]), info->max_group[1]);
    }
    if (plan->extent[3] == 1 && planes >= PLANES_PER_UNIT * info->unit_count) {
        plan->depth = integer_clamp(size / (plan->threads[0] * plan->threads[1]), 1,
                                    integer_min(info->max_group[2], planes));
    }
}

bool grid_has_tallies(const launch *call, const sk_device_entry *entry) {
    return call->kernel->update_count > 0 && entry->layout == SK_LAYOUT_TILES &&
           entry->accepts != NULL;
}

static int64_t choose_steps(const launch *call, const grid_plan *plan, const device_info *info,
                            const sk_device_entry *entry, int64_t row_steps, int64_t all_tiles) {
    const bool has_tallies = grid_has_tallies(call, entry);
    if (launch_cell_count(call->kernel) == 0 && !has_tallies) {
        return 1;
    }
    const bool is_uneven = (call->kernel->flags & SK_KERNEL_UNEVEN) != 0;
    const int64_t threads = plan->threads[0] * plan->threads[1] * info->unit_count;
    const int64_t few = integer_divide_up(all_tiles, threads * SHORT_FOLD_GROUPS_PER_UNIT);
    const int64_t tallies = entry->resident ? entry->resident : TALLY_GROUPS_PER_UNIT;
    const int64_t most =
        integer_clamp(has_tallies ? integer_divide_up(all_tiles, threads * tallies)
                                  : all_tiles / (threads * FOLD_GROUPS_PER_UNIT),
                      is_uneven ? 1 : integer_min(few, SK_FOLD_RUN), SK_FOLD_RUN * SK_FOLD_RUN);
    /* The groups of a row get about equal shares of it. */
    return integer_divide_up(row_steps, integer_divide_up(row_steps, most));
}

static int64_t largest_divisor(int64_t value, int64_t limit) {
    int64_t divisor = integer_min(value, limit);
    while (value % divisor != 0) {
        divisor--;
    }
    return divisor;
}

/* Shrinks the groups until they divide a region, so that one grid serves many regions. If the tile
 * does not divide it, each region along this dimension gets grids of its own. */
static void respect_region(grid_plan *plan, int dimension, int64_t region, int64_t tile) {
    if (region % tile != 0) {
        plan->section[dimension] = region;
        return;
    }
    plan->threads[dimension] = largest_divisor(region / tile, plan->threads[dimension]);
    if (dimension == 0) {
        plan->steps = (int32_t)largest_divisor(region / tile / plan->threads[0], plan->steps);
    }
}

static void count_groups(grid_plan *plan, const sk_device_entry *entry) {
    const bool has_tiles = entry->layout == SK_LAYOUT_TILES || entry->layout == SK_LAYOUT_WINDOWS;
    const int64_t side_by_side =
        entry->layout == SK_LAYOUT_BLOCK ? 1 : plan->threads[entry->layout == SK_LAYOUT_TEAMS_X];
    plan->cover[0] = side_by_side * entry->tile[0] * plan->steps;
    plan->cover[1] = (has_tiles ? plan->threads[1] : 1) * entry->tile[1];
    plan->cover[2] = plan->cover[3] = 1;
    for (int dimension = 0; dimension < 2 && entry->layout == SK_LAYOUT_BOXES; dimension++) {
        plan->cover[dimension] = plan->threads[dimension] / plan->cut[SK_CUT_TEAM][dimension];
    }
    plan->span[0] = integer_max(integer_divide(WIDEST_GRID, plan->cover[0]), 1) * plan->cover[0];
    plan->span[1] = MOST_GROUPS * plan->cover[1];
    plan->span[2] = integer_min(plan->extent[2], MOST_GROUPS * plan->depth);
    plan->span[3] = integer_divide(MOST_GROUPS * plan->depth, plan->span[2]);
    for (int dimension = 0; dimension < 4; dimension++) {
        plan->groups[dimension] =
            integer_divide(plan->extent[dimension], plan->section[dimension]) *
            integer_divide_up(plan->section[dimension], plan->cover[dimension]);
    }
}

/* A transposed stream is contiguous along y, so a warp then takes several rows. */
static int64_t best_width_of(const launch *call, const sk_device_entry *entry) {
    for (uint32_t param = 0; entry->takes_views && param < call->kernel->param_count; param++) {
        const int64_t *const stride = call->arrays[param].stride;
        if (call->operands[param].stream != NULL && stride[1] != 0 &&
            llabs(stride[0]) > llabs(stride[1])) {
            return NARROWEST_ROW;
        }
    }
    return entry->threads ? entry->threads : WARP;
}

static void shape_tiles(grid_plan *plan, const launch *call, const sk_device_entry *entry,
                        const device_info *info, int64_t max_group) {
    int64_t region[2];
    int64_t tiles[2]; /* of one plane of a region */
    int64_t planes = call->extent[2] * call->extent[3];
    for (int dimension = 0; dimension < 2; dimension++) {
        const int64_t regions = launch_cell_count(call->kernel) > 0 ? call->regions[dimension] : 1;
        region[dimension] = integer_divide(call->extent[dimension], regions);
        tiles[dimension] = integer_divide_up(region[dimension], entry->tile[dimension]);
        planes *= regions;
    }
    const int64_t all_tiles = tiles[0] * tiles[1] * planes;
    const int64_t size = choose_group_size(info, max_group, all_tiles);
    shape_group(plan, info, size, best_width_of(call, entry), tiles, planes == 1);
    if (call->kernel->fold_count == 0 && call->kernel->update_count == 0) {
        pack_group(plan, info, size, tiles);
    }
    plan->steps = (int32_t)choose_steps(call, plan, info, entry,
                                        integer_divide_up(tiles[0], plan->threads[0]), all_tiles);
    for (int dimension = 0; dimension < 2; dimension++) {
        if (region[dimension] != call->extent[dimension]) {
            respect_region(plan, dimension, region[dimension], entry->tile[dimension]);
        }
    }
}

/* A team along x always pays, since it reads neighbouring elements. Past a warp, and along y, a
 * team only serves to keep the device busy. */
int64_t grid_team_size(const launch *call, const sk_device_entry *entry, const device_info *info) {
    const bool along_x = entry->layout == SK_LAYOUT_TEAMS_X;
    const float trips = entry->trips(&call->frame);
    const int64_t row = integer_min(integer_power_of_two_up(call->extent[0]), NARROWEST_ROW);
    const int64_t most = along_x ? SK_MAX_GROUP : SK_MAX_GROUP / row;
    int64_t size = entry->load == 0 ? 2 : 1;
    while (along_x && size < WARP &&
           trips >=
               (float)(2 * size * (size < SMALL_TEAM ? TRIPS_IN_SMALL_TEAM : TRIPS_WITHIN_WARP))) {
        size *= 2;
    }
    if (!along_x && entry->load > 0 && 2 * call->count >= entry->load * info->unit_count) {
        return 1;
    }
    while (size < most && trips >= (float)(2 * size * TRIPS_ACROSS_WARPS) &&
           (entry->load == 0 || call->count * size < entry->load * info->unit_count)) {
        size *= 2;
    }
    return size;
}

static void shape_teams(grid_plan *plan, const launch *call, const sk_device_entry *entry,
                        const device_info *info, int64_t max_group) {
    const int axis = entry->layout == SK_LAYOUT_TEAMS_Y;
    const int64_t wanted = grid_team_size(call, entry, info);
    const int64_t best = integer_max(wanted, entry->threads ? entry->threads : SK_MAX_GROUP);
    const int64_t size = integer_power_of_two_down(integer_clamp(max_group, 1, best));
    const int64_t team =
        integer_min(integer_min(wanted, size), integer_power_of_two_down(info->max_group[axis]));
    plan->threads[axis] = team;
    plan->threads[1 - axis] =
        integer_min(integer_min(size / team, integer_power_of_two_up(call->extent[0])),
                    integer_power_of_two_down(info->max_group[1 - axis]));
    const int64_t row_steps = integer_divide_up(call->extent[0], plan->threads[1 - axis]);
    plan->steps = (int32_t)choose_steps(call, plan, info, entry, row_steps, call->count * team);
}

/* A CPU keeps the local arrays of a whole group on one thread's stack. A thread of the group has a
 * copy for each instance of its tile, and one for the border. */
static int64_t fit_group_to_stack(const launch *call, const sk_device_entry *entry,
                                  const device_info *info, int64_t max_group) {
    const int64_t bytes =
        (int64_t)call->kernel->local_bytes * (entry->tile[0] * entry->tile[1] + 1);
    return info->is_cpu && bytes > 0 ? integer_clamp(GROUP_STACK / bytes, 1, max_group) : max_group;
}

grid_plan grid_plan_launch(const launch *call, const sk_device_entry *entry,
                           const device_info *info, int64_t max_group) {
    grid_plan plan = {.threads = {entry->threads, 1}, .depth = 1, .steps = 1};
    for (int dimension = 0; dimension < 4; dimension++) {
        plan.extent[dimension] = plan.section[dimension] = call->extent[dimension];
    }
    max_group = fit_group_to_stack(call, entry, info, max_group);
    if (entry->layout == SK_LAYOUT_TILES) {
        shape_tiles(&plan, call, entry, info, max_group);
    } else if (entry->layout == SK_LAYOUT_WINDOWS) {
        plan.threads[0] = SK_WINDOW_COLUMNS / entry->tile[0];
        plan.threads[1] = entry->threads / plan.threads[0];
    } else if (entry->layout == SK_LAYOUT_BOXES) {
        results_cut(&plan, call, info, max_group);
    } else if (entry->layout != SK_LAYOUT_BLOCK) {
        shape_teams(&plan, call, entry, info, max_group);
    }
    count_groups(&plan, entry);
    return plan;
}

static void place_part(const grid_plan *plan, grid_part *part, int dimension, int64_t lo,
                       int64_t first_group) {
    const int64_t section = plan->section[dimension];
    int64_t length = integer_min(plan->span[dimension], section - (lo ? lo % section : 0));
    if (dimension == 2 && plan->depth > 1 && length > plan->depth) {
        length -= length % plan->depth;
    }
    part->box.lo[dimension] = lo;
    part->box.hi[dimension] = lo + length;
    part->first_group[dimension] = first_group;
    part->groups[dimension] = integer_divide_up(length, plan->cover[dimension]);
}

grid_part grid_first_part(const grid_plan *plan) {
    grid_part part;
    for (int dimension = 0; dimension < 4; dimension++) {
        place_part(plan, &part, dimension, 0, 0);
    }
    return part;
}

bool grid_next_part(const grid_plan *plan, grid_part *part) {
    for (int dimension = 0; dimension < 4; dimension++) {
        if (part->box.hi[dimension] == plan->extent[dimension]) {
            continue;
        }
        place_part(plan, part, dimension, part->box.hi[dimension],
                   part->first_group[dimension] + part->groups[dimension]);
        for (int faster = 0; faster < dimension; faster++) {
            place_part(plan, part, faster, 0, 0);
        }
        return true;
    }
    return false;
}

device_grid grid_of_part(const grid_plan *plan, const grid_part *part) {
    const int64_t planes = part->groups[2] * part->groups[3];
    const int64_t depth = planes < plan->depth ? 1 : plan->depth;
    return (device_grid){{(uint32_t)plan->threads[0], (uint32_t)plan->threads[1], (uint32_t)depth},
                         {(uint32_t)part->groups[0], (uint32_t)part->groups[1],
                          (uint32_t)integer_divide(planes, depth)}};
}
