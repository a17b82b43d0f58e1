/* Checks that a function follows the rules of ops.def. */
#ifndef STREAMCC_IR_VERIFY_H
#define STREAMCC_IR_VERIFY_H

#include "ir/ir.h"

/* Null, or a description of the first broken rule, made in `memory`. */
const char *ir_verify(const ir_function *function, arena *memory);

#endif
