/* Makes the versions of a kernel for one target. */
#ifndef STREAMCC_PASSES_VARIANTS_H
#define STREAMCC_PASSES_VARIANTS_H

#include "passes/plan.h"
#include "passes/schedule.h"

typedef struct variant_job {
    planner *p;
    const plan *shared;
    target_id id;
    const target *machine;
    schedule chosen;
    variant *variants;
    uint32_t count;
    tile_shape shape;               /* on a CPU: of the variant that is being made */
    uint32_t first_remark;          /* a checkpoint from before the first variant */
    const spu_staging *stagings[2]; /* on the SPU: of general code, and of the interior's */
} variant_job;

/* One instance, with its position explicit. */
ir_function *variant_located(const variant_job *j, bool interior);

/* The same for a CPU, with its checks spelled out. */
ir_function *variant_instance(const variant_job *j, bool interior);

/* Joins the neighbouring stores to scatter arrays, if there are any. */
void variant_join(const variant_job *j, ir_function **f);

/* Takes a function that has its loops, makes it ready to print, and adds it to the variants. */
variant *variant_add(variant_job *j, ir_function *f, uint32_t columns, uint32_t rows,
                     bool interior);

/* Frees the last variant, to make another in its place. */
void variant_drop(variant_job *j);

/* Parts of variants_for_cpu. The last is general code that runs one instance at a time. */
void variants_add_general(variant_job *j);
void variants_add_single(variant_job *j);

void variants_for_cpu(variant_job *j);
void variants_for_device(variant_job *j);

#endif
