/* Changes to the PTX that NVIDIA's compilers make, on its way to their assembler. */
#ifndef STREAMRT_DRIVERS_PTX_H
#define STREAMRT_DRIVERS_PTX_H

#include "core/memory.h"

/* Part of the key of a cached image. It must change whenever the mending does. */
#define PTX_MENDING "mending 1"

/* The assembler of CUDA 13.0 sometimes makes a 64-bit shift left by 31 into a product with -2^31.
 * No form of the source rules such a shift out: the compiler finds one in a[2][1], and in a loop
 * that doubles. So each is replaced by shifts of the two halves. */
sk_status ptx_mend(memory_block *ptx, bool *is_changed);

/* Claims the minor version before, for a driver that is older than the compiler. Gives false if
 * there is none. */
bool ptx_lower_version(const memory_block *ptx);

#endif
