/* Builds the tests and the FAIL nodes that stand for checks. */
#ifndef STREAMCC_PASSES_FAIL_H
#define STREAMCC_PASSES_FAIL_H

#include "ir/build.h"

/* An integer as the unsigned one of its size, so that negative ones are the largest. */
ir_node *fail_unsigned(ir_builder *b, ir_node *index);

/* Whether any integer is outside 0 .. extent - 1. */
ir_node *fail_outside(ir_builder *b, ir_node *index, ir_node *extent);

/* Fails at the site of `check`, blaming the instance. An assertion has null for index and limit. */
void fail_if(ir_builder *b, const ir_node *check, ir_node *bad, ir_node *index, ir_node *limit);

/* The same, blaming no instance. */
void fail_launch_if(ir_builder *b, const ir_node *check, ir_node *bad, ir_node *index,
                    ir_node *limit);

/* The small constant that a SUBSCRIPT's i32 index adds to some value, or 0. If the check has
 * `no_wrap`, its extent is known to be above that. */
int32_t fail_step_of(const ir_node *check);

#endif
