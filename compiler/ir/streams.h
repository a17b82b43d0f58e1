/* The streams of a pipeline that the interpreter runs. Each step is done at once, and in full. */
#ifndef STREAMCC_IR_STREAMS_H
#define STREAMCC_IR_STREAMS_H

#include "ir/interpret.h"

typedef struct ir_streams ir_streams;

/* They live in `memory`. */
ir_streams *ir_streams_start(const ir_kernel *pipeline, const ir_launch *launch, arena *memory);

/* Does a STEP, given the bits of its operands, or answers a QUERY. */
ir_outcome ir_streams_step(ir_streams *streams, const ir_node *node, const uint64_t *operands,
                           uint64_t *answer);

/* Whether an argument of these extents may be passed in a launch. */
bool ir_suits_domain(const ir_param *param, const int64_t *extent, const int64_t *domain);

#endif
