/* Prints a kernel's entries for a device, and the tables that describe them to the runtime. */
#ifndef STREAMCC_EMIT_ENTRIES_H
#define STREAMCC_EMIT_ENTRIES_H

#include "emit/record.h"

/* The code goes to `device` and the tables to the unit of `members`, an sk_kernel. */
void entries_print(source_unit *device, const ir_kernel *kernel, target_id id,
                   const variant *variants, uint32_t count, record *members);

#endif
