/* The variants for a GPU. */
#include "passes/variants.h"

#include <stddef.h>

void variants_for_device(variant_job *j) {
    ir_function *single = variant_instance(j, false);
    const tile_shape shape = {.columns = j->chosen.columns, .rows = j->chosen.rows};
    ir_function *f = NULL;
    if (j->shared->drops_checks || shape.columns * shape.rows > 1)
        f = variant_instance(j, true);
    if (shape.columns > 1)
        PLAN_RUN_WITH(j->p, &f, pass_jam, 0, shape.columns, JAM_GROUP_APART);
    if (shape.rows > 1)
        PLAN_RUN_WITH(j->p, &f, pass_jam, 1, shape.rows, JAM_NEIGHBOURS);
    PLAN_RUN_WITH(j->p, &f, pass_grid, single, j->shared->kernel, shape);
    variant_add(j, f, shape.columns, shape.rows, false);
    ir_function_free(single);
}
