/* Makes up the arguments that the user has not given, as the settings that would give them. */
#ifndef STREAMCC_COMMANDS_TRIAL_RECIPE_H
#define STREAMCC_COMMANDS_TRIAL_RECIPE_H

#include "trial/subject.h"

typedef enum flavour {
    FLAVOUR_POSITIVE,
    FLAVOUR_SIGNED,
    FLAVOUR_LARGE,
    FLAVOUR_EXTREME, /* with NaN, infinities, subnormals, and the ends of each integer's range */
    FLAVOUR_PLAIN    /* integers are 0 and 1 */
} flavour;

typedef struct recipe {
    int64_t domain[IR_AXES];
    int64_t inner;  /* the length of loops over arrays */
    int64_t count;  /* for a value that bounds a loop */
    int64_t radius; /* of a filter */
    flavour data;
    uint32_t variation; /* picks what is broadcast, and the boxes of a reduction */
    uint32_t fallback;  /* the first that trial_make tries */
    bool broadcasts;
    bool is_square;            /* every array has the domain's x in each dimension */
    int64_t (*extra)[IR_AXES]; /* by parameter: what is added to the extents; may be null */
} recipe;

/* The shapes of the arguments, by parameter. Those that are one value have rank 0. */
sk_shape *recipe_shapes(arena *memory, const subject *s, const recipe *r);

/* What follows "name=", or null if the parameter needs nothing. */
const char *recipe_setting(arena *memory, const subject *s, const recipe *r, const sk_shape *shapes,
                           uint32_t param);

#endif
