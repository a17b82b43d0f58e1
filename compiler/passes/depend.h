/* The dependence analysis: what each value of a function varies with. */
#ifndef STREAMCC_PASSES_DEPEND_H
#define STREAMCC_PASSES_DEPEND_H

#include "ir/ir.h"

typedef uint64_t depend_set;

enum {
    DEPEND_X = 1 << 0, /* axis a has bit a */
    DEPEND_Y = 1 << 1,
    DEPEND_AXES = (1 << IR_AXES) - 1,
    DEPEND_LANE = 1 << 4,    /* the iteration of the vectorized loop around it */
    DEPEND_DATA = 1 << 5,    /* the contents of an array, or the course of a loop or branch */
    DEPEND_ROUNDING = 1 << 6 /* arithmetic that targets may round differently */
};

/* The iterations of a loop. Loops that are nested very deeply share a bit. */
depend_set depend_loop(const ir_node *loop);

/* A set for each id. That of a control node is what its course varies with, and that of a FAIL is
 * its condition's. */
depend_set *depend_analyse(const ir_function *function, arena *memory);

/* Whether a launch's shapes and scalars alone decide a value with this set. */
static inline bool depend_on_launch_only(depend_set set) {
    return (set & ~(depend_set)DEPEND_ROUNDING) == 0;
}

/* Whether an integer that varies along an axis or a loop goes up by one with each step. */
bool depend_steps_by_one(const depend_set *sets, const ir_node *node, depend_set along);

/* How a READ, a LOOKUP or a write to a scatter array moves through memory along an axis or a loop.
 */
typedef enum access_kind { ACCESS_SAME, ACCESS_CONTIGUOUS, ACCESS_SCATTERED } access_kind;

access_kind depend_access(const depend_set *sets, const ir_node *read, depend_set along);

#endif
