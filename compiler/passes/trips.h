/* How often a LOOP repeats, where constants alone decide that, as in `n = 1; n < 16; n *= 2`. */
#ifndef STREAMCC_PASSES_TRIPS_H
#define STREAMCC_PASSES_TRIPS_H

#include "ir/ir.h"

/* The iterations that pass the loop's only exit, or UINT64_MAX if they are unknown or above `most`.
 */
uint64_t trips_by_trial(const ir_node *loop, uint64_t most);

#endif
