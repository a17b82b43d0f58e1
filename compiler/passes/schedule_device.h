/* The scheduler for a GPU: which entries a kernel gets, and in what shapes. */
#ifndef STREAMCC_PASSES_SCHEDULE_DEVICE_H
#define STREAMCC_PASSES_SCHEDULE_DEVICE_H

#include "passes/plan.h"
#include "passes/window.h"

enum { DEVICE_MOST_BLOCKS = 5 };

/* Each `load` is as in sk_device_entry. */
typedef struct block_choice {
    block_shape shape;
    uint32_t load;
} block_choice;

typedef struct window_choice {
    window_shape shape;
    uint32_t load;
} window_choice;

typedef struct team_choice {
    const ir_node *loop; /* of the plan's general code; null for no teams */
    uint32_t axis;
    uint32_t unroll;
    uint32_t load;
    uint32_t threads; /* of a group, or 0 for the most */
} team_choice;

typedef struct tile_choice {
    thread_tile tile; /* all zeros for no such entry */
    uint32_t width;   /* the best for a group, or 0 */
    uint32_t load;
    uint32_t round;     /* the iterations of inner loops that are taken at a time */
    uint32_t resident;  /* as in sk_device_entry */
    bool shares_border; /* as in thread_code */
} tile_choice;

/* In the order of the entries. One more, with a thread for each instance, always follows. */
typedef struct device_schedule {
    uint32_t box_round; /* 0 for no boxes */
    uint32_t box_load;
    window_set windows; /* which the caller releases */
    window_choice
        window[2]; /* for aligned rows, and for any; with no threads for no such entries */
    block_loop staged;
    block_choice blocks[DEVICE_MOST_BLOCKS];
    uint32_t block_count;
    team_choice team;
    tile_choice tallies[2]; /* for aligned rows and for any, with updates in shared memory */
    tile_choice packed;     /* for aligned rows */
    tile_choice plain;
    const char *why;   /* for -explain: of those two */
    tile_choice spare; /* for a domain that is too narrow or too low for them */
    tile_choice views;
} device_schedule;

/* `instance` is the plan's interior with its position and its checks spelled out. With a seed in
 * the planner, the schedule is drawn at random from those that are valid, and is used at any size.
 */
device_schedule schedule_for_device(const planner *p, const plan *shared, const target *machine,
                                    const ir_function *instance, arena *memory);

#endif
