/* The scheduler: how many instances run side by side, and along what. It decides from the
 * dependence analysis and the target's capacities alone. */
#ifndef STREAMCC_PASSES_SCHEDULE_H
#define STREAMCC_PASSES_SCHEDULE_H

#include "passes/choices.h"
#include "passes/survey.h"
#include "passes/target.h"
#include "passes/tile.h"

typedef struct schedule {
    uint32_t columns;      /* vectors along x on a CPU, instances on a device */
    uint32_t rows;         /* instances along y */
    uint32_t lone_columns; /* of a tile where there is only one row, unless it is 0 */
    bool lanes_in_loops;   /* the lanes run across accumulation loops, if any, not along x */
    uint32_t loop_vectors; /* that such a loop takes at once */
    bool masks_are_cheap;  /* a mask at the end of a row would not reach the hot loop */
    bool mostly_gathers;   /* so one vector is no faster without a mask than with one */
    bool packs;            /* what the columns share in a loop is packed in panels */
    uint32_t value_width;  /* registers that a vector of the widest values takes */
    bool large;            /* the code is too long to have more copies than it needs */
    const char *why;       /* for -explain */
} schedule;

/* Unless `seed` is 0, the schedule is drawn at random from those that are valid. `tuned` may be
 * null. */
schedule schedule_choose(const ir_function *kernel, const target *machine, math_mode math,
                         uint64_t seed, choice_set *tuned);

/* Asks for each accumulation loop that may be reordered to be vectorized. The result needs
 * pass_vectorize. */
ir_function *pass_lane_loops(const ir_function *source, math_mode math, uint32_t lanes,
                             uint32_t vectors);

/* Whether it would take this loop. `scratch` is as for accumulate_operator. */
bool schedule_can_cross(const ir_node *loop, math_mode math, bool *scratch);

#endif
