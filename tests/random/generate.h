/* Random well-typed kernels, as source text. */
#ifndef STREAMCC_TESTS_RANDOM_GENERATE_H
#define STREAMCC_TESTS_RANDOM_GENERATE_H

#include "base/text.h"

#include <stdbool.h>
#include <stdint.h>

/* What a file of such kernels starts with. */
extern const char random_prologue[];

/* Appends kernel number `seed`, and what it uses. It ends, and no result depends on the payload or
 * sign of a NaN. An `exact` kernel rounds nothing, so it has one right result without -strict. */
void random_kernel(text *out, uint64_t seed, bool exact);

#endif
