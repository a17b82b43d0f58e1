/* Changes to the PTX that NVIDIA's compilers make, on its way to their assembler. */
#ifndef STREAMRT_DRIVERS_PTX_H
#define STREAMRT_DRIVERS_PTX_H

#include "core/memory.h"

/* Part of the key of a cached image. It must change whenever the mending does. */
#define PTX_MENDING "mending 2"

/* Replaces each instruction that the assembler may get wrong by others of the same meaning. */
sk_status ptx_mend(memory_block *ptx, bool *is_changed);

/* Claims the minor version before, for a driver that is older than the compiler. Gives false if
 * there is none. */
bool ptx_lower_version(const memory_block *ptx);

#endif
