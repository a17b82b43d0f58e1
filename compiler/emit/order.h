/* The sk_order of a kernel that keeps one, and its trees. */
#ifndef STREAMCC_EMIT_ORDER_H
#define STREAMCC_EMIT_ORDER_H

#include "emit/record.h"
#include "emit/spu.h"

/* Defines them for a set of targets, and sets the member of sk_kernel. */
void order_print(spu_source *spu, planner *passes, const plan *shared, uint32_t wanted,
                 record *members);

#endif
