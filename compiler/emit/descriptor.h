/* The tables by which a module describes its kernels to the runtime: see streamrt/module.h. */
#ifndef STREAMCC_EMIT_DESCRIPTOR_H
#define STREAMCC_EMIT_DESCRIPTOR_H

#include "emit/record.h"
#include "passes/plan.h"

#include <streamrt/module.h>

/* The runtime's constants: SK_TARGET_AVX2, SK_UCHAR, SK_TYPE_Body, SK_FOLD_MIN. */
datum descriptor_target(target_id id);
datum descriptor_scalar(ir_kind kind);
datum descriptor_type(arena *memory, const ir_element *element);
datum descriptor_operator(ir_op op);

/* A new name at file scope, for something that belongs to a kernel. */
const char *descriptor_name(source_unit *c, const ir_kernel *kernel, const char *what);

/* Like print_function, but a unit that has a sink hands the function to that. */
datum descriptor_function(source_unit *unit, const ir_kernel *kernel, const ir_function *code,
                          target_id id, function_role role, const char *wanted,
                          const char *comment);

/* Unless the table is empty, defines it, and sets the owner's members for it and for its length. */
void descriptor_list(record *owner, const ir_kernel *kernel, const record_table *table,
                     record_field list, record_field count);

/* Defines what an sk_code points at, and sets the entry of `code[]` or `running[]`. */
void descriptor_variants(const plan *shared, target_id id, const variant *variants,
                         const datum *functions, uint32_t count, record *members);

/* Each of these defines tables, and sets their members of an sk_kernel. The second is in scatter.c.
 */
void descriptor_folds(const ir_kernel *kernel, record *members);
void descriptor_scatters(const plan *shared, record *members);

/* Adds the remaining members, and defines the sk_kernel. print_global then gives its name. */
void descriptor_kernel(const ir_module *module, datum this_module, const plan *shared,
                       uint32_t index, record *members);

/* The address of an sk_kernel that has been defined. */
datum descriptor_of(const source_unit *c, const ir_kernel *kernel);

/* Defines the function that launches a kernel which has its descriptor. */
void descriptor_export(source_unit *c, const ir_kernel *kernel, const char *prefix);

#endif
