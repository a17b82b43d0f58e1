/* The tables by which generated C describes its kernels to the runtime: see streamrt/module.h. */
#ifndef STREAMCC_EMIT_DESCRIPTOR_H
#define STREAMCC_EMIT_DESCRIPTOR_H

#include "emit/printer.h"
#include "passes/plan.h"

/* The enumerator of a target, as "SK_TARGET_AVX2". */
const char *descriptor_target(target_id id);

/* A new name at file scope, for something that belongs to a kernel. */
const char *descriptor_name(source_unit *c, const ir_kernel *kernel, const char *what);

/* Defines what an sk_code points at, and appends the entry for `code[]` or `running[]` to
 * `members`. */
void descriptor_variants(source_unit *c, const plan *shared, target_id id, const variant *variants,
                         const char *const *names, uint32_t count, text *members);

/* "UCHAR" and "MIN", as in SK_UCHAR and SK_FOLD_MIN. */
const char *descriptor_scalar(ir_kind kind);
const char *descriptor_operator(ir_op op);

/* Defines the table of folds, if there are any, and appends its two members of sk_kernel. */
void descriptor_folds(source_unit *c, const ir_kernel *kernel, text *members);

/* scatter.c: defines the tables of the scatter arrays, and appends their members of sk_kernel. */
void descriptor_scatters(source_unit *c, const plan *shared, text *members);

/* Defines the sk_kernel, which also has `members`. print_global then gives its name. */
void descriptor_kernel(source_unit *c, const ir_module *module, const plan *shared, uint32_t index,
                       const char *members);

/* Defines the function that launches a kernel which has its descriptor. */
void descriptor_export(source_unit *c, const ir_kernel *kernel, const char *prefix);

#endif
