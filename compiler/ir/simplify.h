/* The algebra that an optimising builder applies to each new node. */
#ifndef STREAMCC_IR_SIMPLIFY_H
#define STREAMCC_IR_SIMPLIFY_H

#include "ir/build.h"

/* A simpler value with the very same bits as the node would have, or null. */
ir_node *ir_simplify(ir_builder *b, const ir_node *model);

#endif
