/* What operations cost, in units of an addition. */
#ifndef STREAMCC_PASSES_WEIGHT_H
#define STREAMCC_PASSES_WEIGHT_H

#include "ir/ir.h"

/* Of one node, without the regions within it. */
uint32_t weight_of(const ir_node *node);

/* Of a region, counting each node within it once. */
uint32_t weight_of_region(const ir_region *region);

/* The same, with what takes longer than its code suggests. */
uint32_t weight_in_time(const ir_node *node);

/* That time for all of a region but its rare paths. */
uint32_t weight_of_usual_path(const ir_region *region);

#endif
