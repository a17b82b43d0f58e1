/* The vectorizer. */
#ifndef STREAMCC_PASSES_VECTORIZE_H
#define STREAMCC_PASSES_VECTORIZE_H

#include "passes/arrays.h"

/* Runs the iterations of each FOR that asks for it across lanes. Such a loop carries nothing, has
 * no exit and holds no other like it. The result needs pass_promote. */
ir_function *pass_vectorize(const ir_function *source, const arrays *known);

/* Replaces loads that span two cache lines with shuffles. It comes after pass_address. */
ir_function *pass_slide(const ir_function *source);

#endif
