/* Finds the values of a loop that a whole column or row of instances has in common, so that they
 * can be made once and staged in fast memory. */
#ifndef STREAMCC_PASSES_REUSE_H
#define STREAMCC_PASSES_REUSE_H

#include "ir/build.h"
#include "passes/depend.h"

enum { REUSE_MOST_VALUES = 8 };

/* Numbers that come from memory and follow from the position and the loop's counter by pure
 * operations alone. Each is as far along its expression as that holds. */
typedef struct reuse {
    const ir_node *values[REUSE_MOST_VALUES];
    uint32_t count;
} reuse;

/* Whether a loop can be run in blocks: a FOR by steps of 1 that stands directly in the body, with
 * no exit, and with pure bounds that are the same across a plane. */
bool reuse_can_block(const ir_function *kernel, const ir_node *loop, const depend_set *sets);

/* Those of such a loop that vary with its counter, and among x and y with just the axes `along`.
 * Values past the most that the result holds are left out. */
reuse reuse_find(const ir_function *kernel, const ir_node *loop, const depend_set *sets,
                 depend_set along);

/* The heaviest loop, if it can be run in blocks and has such values, or else null. Local arrays,
 * which a block could change, rule it out. */
const ir_node *reuse_loop(const ir_function *kernel, const depend_set *sets, depend_set along,
                          reuse *found);

/* Builds such values, or the loop's bounds, for a position and a count. Null stands for what they
 * do not vary with. */
void reuse_build(ir_builder *b, const ir_function *kernel, const ir_node *loop,
                 const ir_node *const *values, uint32_t count, ir_node *const *position,
                 ir_node *counter, ir_node **built);

#endif
