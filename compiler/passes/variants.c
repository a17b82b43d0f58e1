/* The passes that every variant goes through. */
#include "passes/variants.h"

#include "passes/explain.h"
#include "passes/ordered.h"
#include "passes/passes.h"
#include "passes/spu.h"
#include "passes/vectorize.h"

#include <stddef.h>

static arrays arrays_of(const variant_job *j, bool interior) {
    return (arrays){.kernel = j->shared->kernel,
                    .machine = j->machine,
                    .near = interior ? j->shared->near : NULL,
                    .writes_terms = j->shared->traits.writes_terms,
                    .remote = j->stagings[interior] ? j->stagings[interior]->remote : NULL};
}

ir_function *variant_located(const variant_job *j, bool interior) {
    planner *p = j->p;
    const arrays known = arrays_of(j, interior);
    ir_function *f = NULL;
    plan_replace(p, &f, pass_locate(interior ? j->shared->interior : j->shared->general, &known),
                 "pass_locate");
    if (j->machine->fma && p->math != MATH_STRICT)
        PLAN_RUN(p, &f, pass_contract);
    return f;
}

void variant_join(const variant_job *j, ir_function **f) {
    if (ir_has((*f)->body, IR_PUT))
        PLAN_RUN_WITH(j->p, f, pass_join, j->shared->kernel);
}

ir_function *variant_instance(const variant_job *j, bool interior) {
    planner *p = j->p;
    ir_function *f = variant_located(j, interior);
    if (j->chosen.lanes_in_loops)
        PLAN_RUN_WITH(p, &f, pass_lane_loops, p->math, j->machine->lanes, j->chosen.loop_vectors);
    PLAN_RUN(p, &f, pass_expand);
    const arrays known = arrays_of(j, interior);
    if (j->shared->scatters.queue_count > 0 && !j->machine->device)
        PLAN_RUN_WITH(p, &f, pass_enqueue, &known, &j->shared->scatters);
    variant_join(j, &f);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

/* Calls are inlined after the loops are in place, so that a whole call can be lifted out of them.
 */
variant *variant_add(variant_job *j, ir_function *f, uint32_t columns, uint32_t rows,
                     bool interior) {
    planner *p = j->p;
    const arrays known = arrays_of(j, interior);
    if (!j->machine->device)
        explain_control(j, f);
    PLAN_RUN_WITH(p, &f, library_inline, &p->libraries[j->id]);
    if (j->machine->lanes > 1)
        PLAN_RUN_WITH(p, &f, pass_vectorize, &known);
    PLAN_RUN(p, &f, pass_promote);
    if (known.remote && ir_has(f->body, IR_PUSH))
        PLAN_RUN_WITH(p, &f, pass_push_singly, &known);
    if (j->shared->scatters.writes)
        PLAN_RUN_WITH(p, &f, pass_puts, &known);
    PLAN_RUN_WITH(p, &f, pass_address, &known);
    if (j->machine->lanes == IR_MOST_LANES && columns > j->machine->lanes)
        PLAN_RUN(p, &f, pass_slide);
    if (known.remote)
        PLAN_RUN_WITH(p, &f, pass_remote, known.remote);
    PLAN_RUN(p, &f, pass_dead);
    j->variants[j->count] = (variant){.code = f,
                                      .tile = {columns, rows},
                                      .shape = j->shape,
                                      .interior = interior,
                                      .staging = j->stagings[interior]};
    remarks_leave(j->shared->kernel);
    return &j->variants[j->count++];
}

void variant_drop(variant_job *j) {
    ir_function_free(j->variants[--j->count].code);
    if (j->count > 0)
        return;
    remarks_take_back(j->shared->kernel->place, j->first_remark);
    remarks_enter(j->shared->kernel, 1U << j->id);
}

static uint32_t make_variants(planner *p, const plan *shared, target_id id, variant *variants) {
    variant_job j = {
        .p = p, .shared = shared, .id = id, .machine = &targets[id], .variants = variants};
    if (!j.machine->device && !shared->scatters.in_order)
        j.chosen = schedule_choose(shared->interior, j.machine, p->math, p->schedule_seed,
                                   choices_find(p->choices, shared->kernel->name, id));
    if (shared->is_running) { /* its boxes are mostly single rows */
        j.chosen.columns = j.chosen.lone_columns ? j.chosen.lone_columns : j.chosen.columns;
        j.chosen.rows = 1;
        j.chosen.packs = false;
    }
    j.first_remark = remarks_checkpoint(shared->kernel->place);
    remarks_enter(shared->kernel, 1U << id);
    (id == TARGET_SPU     ? variants_for_spu
     : !j.machine->device ? variants_for_cpu
     : shared->order      ? variants_in_order
                          : variants_for_device)(&j);
    explain_target(&j);
    return j.count;
}

/* Lanes would run both sides of a branch with a root or a division anyway. */
uint32_t plan_variants(planner *p, const plan *shared, target_id id, variant *variants) {
    if (targets[id].device)
        return make_variants(p, shared, id, variants);
    plan flat = *shared;
    flat.general = flat.interior = NULL;
    plan_replace(p, &flat.general, pass_flatten(shared->general), "pass_flatten");
    plan_replace(p, &flat.interior, pass_flatten(shared->interior), "pass_flatten");
    const uint32_t count = make_variants(p, &flat, id, variants);
    ir_function_free(flat.general);
    ir_function_free(flat.interior);
    return count;
}
