/* Which function of the headers of operations (streamrt/ops_*.h) does the work of a node. The C
 * printer writes calls of those, and the JIT links their bitcode. */
#ifndef STREAMCC_EMIT_OPERATION_H
#define STREAMCC_EMIT_OPERATION_H

#include "base/text.h"
#include "ir/ir.h"
#include "passes/target.h"

/* "f32", "f32x8", "m32x8" */
void operation_put_suffix(text *out, const target *machine, ir_type type);

/* "sk_<verb>_<suffix>" */
void operation_put_typed(text *out, const target *machine, const char *verb, ir_type type);

/* The function that takes the node's operands as they are; an ENQUEUE's takes its queue first. */
void operation_put_name(text *out, const target *machine, const ir_node *node);

/* Whether a division by this value is defined in C and in LLVM, whatever is divided. */
bool operation_is_safe_divisor(const ir_node *divisor);

#endif
