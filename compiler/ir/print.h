/* The IR as text, for -emit=ir and for tests. */
#ifndef STREAMCC_IR_PRINT_H
#define STREAMCC_IR_PRINT_H

#include "base/text.h"
#include "ir/ir.h"

void ir_print(text *out, const ir_function *function);

const char *ir_input_name(ir_input input); /* "box_lo" */

#endif
