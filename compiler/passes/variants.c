/* The passes for one target: which versions of a kernel it gets, and how each is made. */
#include "passes/passes.h"
#include "passes/plan.h"
#include "passes/schedule.h"
#include "passes/vectorize.h"

#include <stddef.h>

typedef struct job {
    planner *p;
    const plan *shared;
    target_id id;
    const target *machine;
    schedule chosen;
    variant *variants;
    uint32_t count;
} job;

static arrays arrays_of(const job *j, bool interior) {
    return (arrays){j->shared->kernel, j->machine, interior ? j->shared->near : NULL,
                    j->shared->traits.writes_terms};
}

/* One instance, with its checks spelled out and its position explicit. */
static ir_function *instance_of(const job *j, bool interior) {
    planner *p = j->p;
    const arrays known = arrays_of(j, interior);
    ir_function *f = NULL;
    plan_replace(p, &f, pass_locate(interior ? j->shared->interior : j->shared->general, &known),
                 "pass_locate");
    if (j->machine->fma && p->math != MATH_STRICT)
        PLAN_RUN(p, &f, pass_contract);
    if (j->machine->device) {
        PLAN_RUN(p, &f, pass_check_late);
        PLAN_RUN(p, &f, pass_promote);
    }
    if (j->chosen.lanes_in_loops)
        PLAN_RUN_WITH(p, &f, pass_lane_loops, p->math);
    PLAN_RUN(p, &f, pass_expand);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

/* Calls are inlined after the loops are in place, so that a whole call can be lifted out of them.
 */
static void add_variant(job *j, ir_function *f, uint32_t columns, uint32_t rows, bool interior) {
    planner *p = j->p;
    const arrays known = arrays_of(j, interior);
    PLAN_RUN_WITH(p, &f, library_inline, &p->libraries[j->id]);
    if (j->machine->lanes > 1)
        PLAN_RUN_WITH(p, &f, pass_vectorize, &known);
    PLAN_RUN(p, &f, pass_promote);
    PLAN_RUN_WITH(p, &f, pass_address, &known);
    PLAN_RUN(p, &f, pass_dead);
    j->variants[j->count++] = (variant){f, {columns, rows}, interior};
}

/* `vectors` is 0 for one vector under a mask, which takes any width. */
static void add_for_cpu(job *j, const ir_function *instance, uint32_t vectors, uint32_t rows,
                        bool interior) {
    const bool along_x = j->machine->lanes > 1 && !j->chosen.lanes_in_loops;
    const uint32_t used = vectors ? vectors : 1;
    const tile_shape shape = {along_x ? used * j->machine->lanes : 1, rows, along_x ? used : 0,
                              vectors ? IR_TAIL_NONE : IR_TAIL_MASKED};
    ir_function *f = NULL;
    if (rows > 1)
        plan_replace(j->p, &f, pass_jam(instance, 1, rows, false), "pass_jam");
    plan_replace(j->p, &f, pass_nest(f ? f : instance, j->shared->kernel, shape), "pass_nest");
    add_variant(j, f, vectors ? shape.columns : 1, rows, interior);
}

/* All interior variants compute the same bits, so it does not matter how threads share a box. */
static void make_for_cpu(job *j) {
    const schedule chosen = j->chosen;
    const bool whole_vectors = !chosen.lanes_in_loops && !chosen.large;
    ir_function *instance = instance_of(j, true);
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

static void make_for_device(job *j, const ir_function *single) {
    const tile_shape shape = {.columns = j->chosen.columns, .rows = j->chosen.rows};
    ir_function *f = NULL;
    if (j->shared->drops_checks || shape.columns * shape.rows > 1)
        f = instance_of(j, true);
    if (shape.columns > 1)
        PLAN_RUN_WITH(j->p, &f, pass_jam, 0, shape.columns, true);
    if (shape.rows > 1)
        PLAN_RUN_WITH(j->p, &f, pass_jam, 1, shape.rows, false);
    PLAN_RUN_WITH(j->p, &f, pass_grid, single, j->shared->kernel, shape);
    add_variant(j, f, shape.columns, shape.rows, false);
}

uint32_t plan_variants(planner *p, const plan *shared, target_id id, variant *variants) {
    job j = {.p = p, .shared = shared, .id = id, .machine = &targets[id], .variants = variants};
    j.chosen = schedule_choose(shared->interior, j.machine, p->math, p->schedule_seed);
    if (j.machine->lanes > 1)
        make_for_cpu(&j);
    ir_function *general = instance_of(&j, false);
    if (j.machine->device)
        make_for_device(&j, general);
    else
        add_for_cpu(&j, general, 0, 1, false);
    ir_function_free(general);
    return j.count;
}
