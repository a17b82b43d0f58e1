/* Accumulation: loops whose iterations only add terms, by one operator, to what they carry. */
#ifndef STREAMCC_PASSES_ACCUMULATE_H
#define STREAMCC_PASSES_ACCUMULATE_H

#include "ir/build.h"

/* The operator by which a FOR accumulates a carried value, or IR_OP_COUNT if it does anything else
 * with it. `scratch` has a zero for each id, before and after. */
ir_op accumulate_operator(const ir_node *loop, uint32_t slot, bool *scratch);

/* sum `op` term. A term that itself starts from the identity starts from the sum instead. */
ir_node *accumulate(ir_builder *b, ir_op op, ir_node *sum, ir_node *term);

void accumulate_update(ir_builder *b, ir_op op, ir_node *variable, ir_node *term);

#endif
