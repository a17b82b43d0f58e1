/* The passes that do not depend on the target. */
#include "passes/plan.h"

#include "ir/verify.h"
#include "passes/arrays.h"
#include "passes/depend.h"
#include "passes/explain.h"
#include "passes/launch.h"
#include "passes/ordered.h"
#include "passes/passes.h"
#include "passes/weight.h"

#include <stddef.h>

planner planner_start(arena *memory, math_mode math, bool verify, uint64_t schedule_seed) {
    planner p = {.memory = memory, .math = math, .verify = verify, .schedule_seed = schedule_seed};
    for (uint32_t id = 0; id < TARGET_COUNT; id++)
        p.libraries[id] = (library){.machine = &targets[id], .math = math};
    return p;
}

void planner_release(planner *p) {
    for (uint32_t id = 0; id < TARGET_COUNT; id++)
        library_release(&p->libraries[id]);
}

void plan_replace(planner *p, ir_function **function, ir_function *next, const char *pass) {
    const char *problem = p->verify && !p->problem ? ir_verify(next, p->memory) : NULL;
    if (problem)
        p->problem = arena_format(p->memory, "internal fault after %s: %s", pass, problem);
    ir_function_free(*function);
    *function = next;
}

ir_function *plan_optimise(planner *p, const ir_kernel *kernel, const ir_function *source) {
    ir_function *f = NULL;
    plan_replace(p, &f, pass_promote(source), "pass_promote");
    PLAN_RUN(p, &f, pass_dead);
    /* Unrolling a loop can settle the bounds of another, and the subscripts of an array. */
    for (uint32_t round = 0; round < 2 && ir_contains(f->body, ir_is_loop); round++) {
        PLAN_RUN(p, &f, pass_flatten_cheap);
        PLAN_RUN(p, &f, pass_dead);
        PLAN_RUN(p, &f, pass_count);
        PLAN_RUN(p, &f, pass_unroll);
        PLAN_RUN(p, &f, pass_promote);
        PLAN_RUN(p, &f, pass_dead);
    }
    if (ir_has(f->body, IR_LOCAL) && ir_contains(f->body, ir_is_loop))
        PLAN_RUN(p, &f, pass_unroll_arrays);
    if (ir_has(f->body, IR_LOCAL)) {
        PLAN_RUN(p, &f, pass_select_arrays);
        PLAN_RUN(p, &f, pass_promote);
        PLAN_RUN(p, &f, pass_dead);
    }
    PLAN_RUN(p, &f, pass_flatten_cheap);
    PLAN_RUN(p, &f, pass_integers);
    PLAN_RUN_WITH(p, &f, pass_bounded, kernel);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

/* ---- Traits ---- */

typedef struct observer {
    const ir_kernel *kernel;
    const depend_set *sets;
    kernel_traits traits;
} observer;

static void observe(const ir_node *node, void *state) {
    observer *o = state;
    const bool extent = node->op == IR_INPUT && node->detail.kind != IR_INPUT_VALUE;
    const bool of_gather = extent && node->detail.kind == IR_INPUT_EXTENT &&
                           o->kernel->params[node->detail.param].rank > 0;
    o->traits.knows_position |= node->op == IR_POSITION || (extent && !of_gather);
    o->traits.int_extents |= node->op == IR_POSITION || extent;
    o->traits.float_positions |= node->op == IR_INDEXOF;
    o->traits.uses_double |= node->type.kind == IR_F64;
    for (uint32_t i = 0; i < node->operand_count; i++)
        o->traits.uses_double |= node->operands[i]->type.kind == IR_F64;
    if (node->op == IR_LOCAL)
        o->traits.local_bytes += node->detail.index * ir_kind_size(node->type.kind);
    o->traits.prints |= node->op == IR_PRINT;
    o->traits.uneven |= ir_is_loop(node) && (o->sets[node->id] & DEPEND_AXES);
}

static kernel_traits traits_of(const ir_kernel *kernel, const ir_function *code) {
    arena memory = {0};
    observer o = {.kernel = kernel, .sets = depend_analyse(code, &memory)};
    ir_walk(code->body, observe, &o);
    arena_release(&memory);
    return o.traits;
}

/* ---- Functions for the host ---- */

ir_function *plan_for_host(planner *p, ir_function *f) {
    PLAN_RUN(p, &f, pass_dead);
    PLAN_RUN_WITH(p, &f, library_inline, &p->libraries[TARGET_SCALAR]);
    PLAN_RUN(p, &f, pass_expand);
    PLAN_RUN_WITH(p, &f, pass_address, NULL);
    PLAN_RUN(p, &f, pass_dead);
    return f;
}

/* Null for a test that is always passed. */
static ir_function *unless_trivial(ir_function *f) {
    const ir_region *body = f->body;
    if (body->first || (body->yield_count && !body->yields[0]->detail.bits))
        return f;
    ir_function_free(f);
    return NULL;
}

void plan_find_interior(planner *p, plan *shared, const ir_function *typical) {
    const launch_interior split =
        launch_find_interior(shared->kernel, typical, shared->typical.host, p->memory);
    shared->interior = NULL;
    plan_replace(p, &shared->interior, split.kernel, "launch_find_interior");
    shared->fits = unless_trivial(plan_for_host(p, split.fits));
    shared->near = split.near;
    shared->drops_checks = split.drops_checks;
    if (shared->drops_checks)
        PLAN_RUN(p, &shared->interior, pass_flatten_cheap);
    PLAN_RUN(p, &shared->interior, pass_check_early);
    if (ir_has(shared->interior->body, IR_FOR))
        PLAN_RUN(p, &shared->interior, pass_keep_best);
    PLAN_RUN(p, &shared->interior, pass_dead);
}

static launch_split find_typical(planner *p, const plan *shared) {
    launch_split typical = launch_typical(shared->general);
    if (ir_contains(typical.kernel->body, ir_is_loop)) {
        const launch_split rebased = launch_rebase(typical);
        plan_replace(p, &typical.kernel, rebased.kernel, "launch_rebase");
        plan_replace(p, &typical.host, rebased.host, "launch_rebase");
    }
    if (!ir_is_const(typical.host->body->yields[0]))
        plan_replace(p, &typical.kernel, plan_optimise(p, shared->kernel, typical.kernel),
                     "optimise");
    return typical;
}

/* A combiner's own code counts toward the kernel's traits. */
static ir_function *find_combine(planner *p, plan *shared) {
    ir_function *combine = ordered_combine(shared->kernel);
    plan_replace(p, &combine, plan_optimise(p, shared->kernel, combine), "optimise");
    arena memory = {0};
    observer o = {shared->kernel, depend_analyse(combine, &memory), shared->traits};
    ir_walk(combine->body, observe, &o);
    arena_release(&memory);
    shared->traits = o.traits;
    shared->traits.writes_terms = true;
    return combine;
}

static void plan_order(planner *p, plan *shared) {
    const ir_kernel *kernel = shared->kernel;
    if (ir_kernel_pushes(kernel)) {
        PLAN_RUN_WITH(p, &shared->general, pass_gather_pushes, kernel);
        plan_replace(p, &shared->general, plan_optimise(p, kernel, shared->general), "optimise");
    }
    ir_function *combine = kernel->fold_count ? find_combine(p, shared) : NULL;
    shared->order = ordered_describe(kernel, shared->general, combine, p->memory);
}

plan plan_kernel(planner *p, const ir_kernel *kernel) {
    remarks_enter(kernel, UINT32_MAX);
    plan shared = {.kernel = kernel, .general = plan_optimise(p, kernel, kernel->body)};
    shared.traits = traits_of(kernel, shared.general);

    shared.scatters = scatter_analyse(kernel, shared.general, p->math, p->memory);
    for (uint32_t i = 0; p->never_counts && i < shared.scatters.queue_count; i++)
        shared.scatters.queues[i].counts = false;
    shared.apart =
        shared.scatters.writes ? scatter_apart(kernel, shared.general, &shared.scatters) : NULL;
    shared.apart = shared.apart ? plan_for_host(p, shared.apart) : NULL;

    const launch_split checked = launch_check(shared.general);
    shared.check = unless_trivial(plan_for_host(p, checked.host));
    plan_replace(p, &shared.general, checked.kernel, "launch_check");
    if (ordered_applies(kernel, p->math))
        plan_order(p, &shared);

    remarks_enter(kernel, ~(1U << TARGET_SCALAR)); /* which has no interior */
    shared.typical = find_typical(p, &shared);
    plan_find_interior(p, &shared, shared.typical.kernel);
    PLAN_RUN(p, &shared.general, pass_check_early);
    PLAN_RUN(p, &shared.general, pass_dead);
    shared.cost =
        plan_for_host(p, launch_cost(shared.interior, weight_in_time, &p->libraries[TARGET_AVX2]));
    if (shared.scatters.queue_count > 0)
        shared.updates = plan_for_host(p, launch_cost(shared.general, scatter_updates_of, NULL));
    explain_plan(&shared);
    return shared;
}

void plan_release(plan *shared) {
    ir_function *const all[] = {shared->general,      shared->interior, shared->check,
                                shared->fits,         shared->cost,     shared->typical.kernel,
                                shared->typical.host, shared->updates,  shared->apart};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        ir_function_free(all[i]);
    if (shared->order)
        ir_function_free(shared->order->combine);
}
