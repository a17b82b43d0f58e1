/* Pipelines around random kernels, so that any code is fused, as a maker and as a reader. */
#ifndef STREAMCC_TESTS_RANDOM_SURROUND_H
#define STREAMCC_TESTS_RANDOM_SURROUND_H

#include "base/text.h"

/* Adds a pipeline with the parameters of the kernel that `out` ends with. It passes some of them
 * through small kernels of its own. */
void surround(text *out, const char *kernel_name);

#endif
