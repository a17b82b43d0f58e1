/* From elements of arrays to addresses. */
#ifndef STREAMCC_PASSES_ARRAYS_H
#define STREAMCC_PASSES_ARRAYS_H

#include "ir/build.h"
#include "ir/module.h"
#include "passes/target.h"

/* What one version of a kernel may assume of its arrays. */
typedef struct arrays {
    const ir_kernel *kernel;
    const target *machine;
    const bool *near;   /* by parameter: offsets fit 32 bits. Null in general code. */
    bool writes_terms;  /* the terms of folds are written out, not folded */
    const bool *remote; /* by parameter: it stays out of the SPU's local store. Else null. */
    bool any_step;      /* the stride along x need not be the element's size */
} arrays;

/* Gives each access to a stream its position as subscripts. */
ir_function *pass_locate(const ir_function *source, const arrays *known);

/* Turns each scalar READ, LOOKUP and WRITE_AT into loads and stores. With no arrays to access,
 * `known` may be null. */
ir_function *pass_address(const ir_function *source, const arrays *known);

/* The address of an element, as a pointer to `kind`. A null subscript counts as 0. */
ir_node *arrays_element(ir_builder *b, const arrays *known, uint32_t param, ir_kind kind,
                        ir_node *const *subscripts, uint32_t rank);

/* The i64 distance between neighbours along an axis, in units of `kind`. */
ir_node *arrays_stride(ir_builder *b, const arrays *known, uint32_t param, ir_kind kind,
                       uint32_t axis);

ir_node *arrays_table(ir_builder *b, const ir_table *table);
ir_node *arrays_offset(ir_builder *b, ir_node *address, int64_t count);

#endif
