/* How many vector registers finished code wants. */
#ifndef STREAMCC_PASSES_PRESSURE_H
#define STREAMCC_PASSES_PRESSURE_H

#include "ir/ir.h"

/* The most vectors that are alive at once in the heaviest loop that holds no other. Of those that
 * the loop only reads, no more than `most_invariants` count: the rest can be loaded as needed. */
uint32_t pressure_of(const ir_function *code, uint32_t most_invariants);

#endif
