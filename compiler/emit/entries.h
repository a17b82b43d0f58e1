/* Prints a kernel's entries for a device, and the tables that describe them to the runtime. */
#ifndef STREAMCC_EMIT_ENTRIES_H
#define STREAMCC_EMIT_ENTRIES_H

#include "emit/printer.h"

/* The code goes to `device` and the tables to `c`. Appends the member of sk_kernel. */
void entries_print(source_unit *c, source_unit *device, const ir_kernel *kernel, target_id id,
                   const variant *variants, uint32_t count, text *members);

#endif
