/* Prefetches for panels and short loops, whose accesses are too short or too far apart for the
 * processor to see what comes next. */
#ifndef STREAMCC_PASSES_AHEAD_H
#define STREAMCC_PASSES_AHEAD_H

#include "passes/arrays.h"

/* In bytes: what a core reads while memory answers, with room to spare. */
enum { AHEAD_IN_ROW = 4096 };

/* Asks for what lies an i64 number of bytes past an address, which may be outside its array. */
void ahead_prefetch(ir_builder *b, ir_node *address, ir_node *bytes);

/* Asks for `count` elements of the plane after the one that a READ's subscripts are in, from number
 * `first` on, if planes are small enough to wait in the cache. */
void ahead_in_next_plane(ir_builder *b, const arrays *known, const ir_node *read,
                         ir_node *const *subscripts, ir_node *first, uint32_t count);

/* Asks for the outputs of a tile some way below the one at a position, if the cache cannot hold
 * them all. */
void ahead_below(ir_builder *b, const arrays *known, ir_node *const *position, uint32_t columns,
                 uint32_t rows);

/* Asks for `count` elements some way past the i64 `start`, in each array of rank 1 that a loop
 * reads at its counter. */
void ahead_along_loop(ir_builder *b, const arrays *known, const ir_node *loop, ir_node *start,
                      uint32_t count);

#endif
