/* The variants for a CPU, from the fastest to the one that takes any box. */
#include "passes/variants.h"

#include <stddef.h>

/* `vectors` is 0 for one vector under a mask, which takes any width. */
static void add_for_cpu(variant_job *j, const ir_function *instance, uint32_t vectors,
                        uint32_t rows, bool interior) {
    const bool along_x = j->machine->lanes > 1 && !j->chosen.lanes_in_loops;
    const uint32_t used = vectors ? vectors : 1;
    const tile_shape shape = {along_x ? used * j->machine->lanes : 1, rows, along_x ? used : 0,
                              vectors ? IR_TAIL_NONE : IR_TAIL_MASKED};
    ir_function *f = NULL;
    if (rows > 1)
        plan_replace(j->p, &f, pass_jam(instance, 1, rows, false), "pass_jam");
    plan_replace(j->p, &f, pass_nest(f ? f : instance, j->shared->kernel, shape), "pass_nest");
    variant_add(j, f, vectors ? shape.columns : 1, rows, interior);
}

/* All interior variants compute the same bits, so it does not matter how threads share a box. */
static void add_interior(variant_job *j) {
    const schedule chosen = j->chosen;
    const bool whole_vectors = !chosen.lanes_in_loops && !chosen.large;
    ir_function *instance = variant_instance(j, true);
    if (chosen.rows > 1 && whole_vectors)
        add_for_cpu(j, instance, chosen.columns, chosen.rows, true);
    if (chosen.rows > 1)
        add_for_cpu(j, instance, 0, chosen.rows, true);
    if (whole_vectors)
        add_for_cpu(j, instance, chosen.columns, 1, true);
    if (j->shared->drops_checks)
        add_for_cpu(j, instance, 0, 1, true);
    ir_function_free(instance);
}

void variants_for_cpu(variant_job *j) {
    if (j->machine->lanes > 1)
        add_interior(j);
    ir_function *general = variant_instance(j, false);
    add_for_cpu(j, general, 0, 1, false);
    ir_function_free(general);
}
