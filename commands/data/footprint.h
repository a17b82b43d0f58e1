/* The domain that a kernel's subscripts imply, for one that has only gather arrays to go by. */
#ifndef STREAMCC_COMMANDS_DATA_FOOTPRINT_H
#define STREAMCC_COMMANDS_DATA_FOOTPRINT_H

#include "ir/module.h"

#include <streamrt.h>

/* An axis of the position that subscripts an array, as x does in a[y][x + i], takes that array's
 * extent. `shapes` has one for each argument, of rank 0 where it is not known. The result has rank
 * 0 unless every axis that the kernel uses gets exactly one extent so. */
sk_shape footprint_domain(const ir_kernel *kernel, const sk_shape *shapes);

#endif
