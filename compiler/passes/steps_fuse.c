/* Chooses the calls to fuse, by following what each slot holds along a row of steps. */
#include "ir/rewrite.h"
#include "passes/explain.h"
#include "passes/steps.h"
#include "passes/steps_explain.h"
#include "passes/survey.h"
#include "passes/weight.h"

#include <string.h>

enum {
    MOST_FUSIONS = 64,
    MOST_ROUNDS = 3,     /* of a loop, in one kernel */
    MOST_WEIGHT = 2000,  /* past this the traffic that fusing saves no longer matters */
    STENCIL_WEIGHT = 360 /* that a device hides behind the traffic of a pass */
};

/* What a slot holds, unless it is the number of the link that made it. */
enum { OUTSIDE = -1, BEING_WRITTEN = INT32_MIN };

typedef struct chooser {
    planner *passes;
    arena memory;
    const ir_kernel *source;
    const ir_pipeline *pipeline;
    bool recomputes;
    uint32_t *alike; /* by slot: a forest of those that seem to have one shape */
    int32_t *holds;  /* by slot; a stream from outside has a negative number of its own */
    fusion_list chosen;
} chooser;

/* Steps that run one after another, with nothing between them that waits. */
typedef struct row {
    const ir_node **steps;
    uint32_t count;
    uint32_t round; /* the calls in one round of a loop, if they are several rounds; else 0 */
} row;

/* A fusion as it grows. */
typedef struct group {
    fusion f;
    int32_t reads[FUSION_MOST_LINKS]; /* what each link's slot held */
    uint32_t shape;                   /* in `alike` */
    uint32_t weight;
    uint32_t loops;     /* how many stages have any */
    bool loops_in_rows; /* one of those may share what it reads between rows */
    bool folds;
    bool has_ended;
    bool loses_loops; /* to constants */
} group;

static bool follows_domain(ir_role role) {
    return role == IR_ROLE_IN || role == IR_ROLE_OUT || role == IR_ROLE_INOUT;
}

static uint32_t root_of(const chooser *c, uint32_t slot) {
    return c->pipeline->slots[slot].root;
}

/* ---- Shapes ---- */

static uint32_t shape_of(const chooser *c, uint32_t slot) {
    while (c->alike[slot] != slot)
        slot = c->alike[slot] = c->alike[c->alike[slot]];
    return slot;
}

static bool has_shape_of_step(const ir_step *step, uint32_t index) {
    if (step->action == IR_DO_CALL && step->given[index].kind == IR_GIVEN_STREAM)
        return follows_domain(step->kernel->params[index].role);
    return step->given[index].kind <= IR_GIVEN_SHAPE_OF && step->action >= IR_DO_GRID;
}

/* A slot with the shape of the step's domain, or UINT32_MAX. */
static uint32_t domain_of(const chooser *c, const ir_step *step) {
    for (uint32_t i = 0; i < step->given_count; i++)
        if (has_shape_of_step(step, i))
            return shape_of(c, step->given[i].slot);
    return UINT32_MAX;
}

static void join_shapes(const ir_node *node, void *state) {
    const chooser *c = state;
    const ir_step *step = node->op == IR_STEP ? node->detail.step : NULL;
    for (uint32_t i = 0; step && i < step->given_count; i++)
        if (has_shape_of_step(step, i))
            c->alike[shape_of(c, step->given[i].slot)] = domain_of(c, step);
}

/* ---- Stages ---- */

static const uint64_t *constant_of(const chooser *c, const ir_node *call, const ir_given *given) {
    if (given->kind != IR_GIVEN_VALUE)
        return NULL;
    uint64_t *bits = ARENA_ARRAY(c->passes->memory, uint64_t, given->count);
    for (uint32_t i = 0; i < given->count; i++) {
        if (!ir_is_const(call->operands[given->first + i]))
            return NULL;
        bits[i] = call->operands[given->first + i]->detail.bits;
    }
    return bits;
}

static bool put_constant(ir_rewriter *r, const ir_node *node) {
    const fusion_link *links = r->state;
    const uint64_t *bits = node->op == IR_INPUT && node->detail.kind == IR_INPUT_VALUE
                               ? links[node->detail.param].constant
                               : NULL;
    return bits && ir_map(r, node, ir_const(r->b, node->type, bits[node->detail.index]));
}

static ir_function *specialise(const chooser *c, const ir_kernel *kernel, fusion_link *links) {
    ir_function *code = ir_rewrite(kernel->body, put_constant, links);
    plan_replace(c->passes, &code, plan_optimise(c->passes, kernel, code), "specialise");
    return code;
}

static bool has_loops(const ir_function *code) {
    return ir_contains(code->body, ir_is_loop);
}

static bool knows_row(const ir_node *node) {
    return node->op == IR_POSITION && node->detail.index == 1;
}

static bool loops_without_constants(const chooser *c, const ir_kernel *kernel) {
    ir_function *code = plan_optimise(c->passes, kernel, kernel->body);
    const bool loops = has_loops(code);
    ir_function_free(code);
    return loops;
}

/* Says where an argument comes from. */
static obstacle link_argument(const chooser *c, group *g, uint32_t index, const ir_given *given) {
    fusion_link *link = &g->f.links[index];
    const ir_role role = fusion_param(&g->f, index)->role;
    g->reads[index] = 0;
    if (given->kind != IR_GIVEN_STREAM)
        return OBSTACLE_NONE;
    const int32_t held = c->holds[root_of(c, given->slot)];
    const bool is_view = root_of(c, given->slot) != given->slot;
    if (held == BEING_WRITTEN || (is_view && held >= 0))
        return OBSTACLE_VIEW;
    if (is_view || ir_role_replaces(role))
        return OBSTACLE_NONE;
    g->reads[index] = held;
    if (role == IR_ROLE_SCATTER || role == IR_ROLE_VOUT)
        return held < 0 ? OBSTACLE_NONE : OBSTACLE_NEEDS_ALL;
    if (held < 0) {
        for (link->first = 0; g->reads[link->first] != held;)
            link->first++;
        return OBSTACLE_NONE;
    }
    link->maker = held;
    g->f.recomputes |= role == IR_ROLE_GATHER;
    return follows_domain(fusion_param(&g->f, (uint32_t)held)->role) ? OBSTACLE_NONE
                                                                     : OBSTACLE_NEEDS_ALL;
}

/* A loop's own schedule matters more than the traffic around it. So it keeps clear of other loops
 * and of being computed again, and one that wants tall tiles keeps clear of folds. */
static obstacle weigh_growth(const chooser *c, const group *g, bool last_loops) {
    if (g->f.recomputes && (!c->recomputes || g->loops > (last_loops ? 1 : 0)))
        return c->recomputes ? OBSTACLE_RECOMPUTES : OBSTACLE_STENCIL;
    if (g->f.stage_count == 1)
        return OBSTACLE_NONE;
    if (g->loops > 1 || (g->folds && g->loops_in_rows))
        return OBSTACLE_LOOPS;
    return g->weight > MOST_WEIGHT ? OBSTACLE_LIMIT : OBSTACLE_NONE;
}

/* Starts the next stage, with a link for each argument. */
static obstacle link_stage(const chooser *c, group *g, const ir_node *call) {
    const ir_step *step = call->detail.step;
    fusion *f = &g->f;
    fusion_stage *stage = &f->stages[f->stage_count];
    *stage = (fusion_stage){.kernel = step->kernel, .first_link = f->link_count};
    /* What follows a fold often needs its result, and had better join the calls after it. */
    bool is_related = f->stage_count == 0 ||
                      (!g->folds && g->shape != UINT32_MAX && domain_of(c, step) == g->shape);
    for (uint32_t i = 0; i < step->given_count; i++) {
        const uint32_t index = f->link_count++;
        f->links[index] = (fusion_link){.stage = f->stage_count,
                                        .param = i,
                                        .maker = FUSION_NONE,
                                        .first = (int32_t)index,
                                        .constant = constant_of(c, call, &step->given[i])};
        const obstacle found = link_argument(c, g, index, &step->given[i]);
        if (found)
            return found;
        is_related |= f->links[index].maker != FUSION_NONE ||
                      (f->links[index].first < (int32_t)stage->first_link &&
                       follows_domain(step->kernel->params[i].role));
    }
    return is_related ? OBSTACLE_NONE : g->folds ? OBSTACLE_AFTER_FOLD : OBSTACLE_UNRELATED;
}

static obstacle admit_stage(const chooser *c, group *g, const ir_node *call) {
    const ir_step *step = call->detail.step;
    if (g->has_ended)
        return OBSTACLE_AFTER_LAST;
    if (g->f.stage_count == FUSION_MOST_STAGES ||
        g->f.link_count + step->given_count > FUSION_MOST_LINKS)
        return OBSTACLE_LIMIT;
    const obstacle found = fusion_takes(step->kernel) ? link_stage(c, g, call) : OBSTACLE_UNFIT;
    g->has_ended = !fusion_goes_on_after(step->kernel);
    return !found && g->has_ended && (g->folds || g->loops || g->f.recomputes)
               ? OBSTACLE_MUST_BE_LAST
               : found;
}

/* Adds a call to a copy of the group, which is spoilt if that fails. */
static obstacle add_stage(const chooser *c, group *g, const ir_node *call) {
    const ir_step *step = call->detail.step;
    obstacle found = admit_stage(c, g, call);
    if (found)
        return found;
    fusion_stage *stage = &g->f.stages[g->f.stage_count++];
    stage->code = specialise(c, step->kernel, &g->f.links[stage->first_link]);
    g->shape = domain_of(c, step);
    g->weight += weight_of_region(stage->code->body);
    g->loops += has_loops(stage->code);
    g->loops_in_rows |= has_loops(stage->code) && ir_contains(stage->code->body, knows_row);
    g->folds |= step->kernel->fold_count > 0;
    g->loses_loops |= !has_loops(stage->code) && has_loops(step->kernel->body) &&
                      loops_without_constants(c, step->kernel);
    found = weigh_growth(c, g, has_loops(stage->code));
    if (found)
        ir_function_free(stage->code);
    return found;
}

/* ---- Following the slots ---- */

static void follow_call(const chooser *c, group *g, const ir_step *step) {
    const uint32_t first = g->f.link_count - step->given_count;
    for (uint32_t i = 0; i < step->given_count; i++) {
        const ir_role role = step->kernel->params[i].role;
        const uint32_t slot = step->given[i].slot;
        if (step->given[i].kind != IR_GIVEN_STREAM || ir_role_is_source(role))
            continue;
        const bool is_view = root_of(c, slot) != slot;
        g->f.links[first + i].is_kept = is_view || !follows_domain(role) || step->kernel->scans;
        c->holds[root_of(c, slot)] = is_view ? BEING_WRITTEN : (int32_t)(first + i);
    }
}

/* Returns false at a step that makes the runtime run what it has queued. */
static bool follow_step(const chooser *c, const ir_step *step) {
    const uint32_t slot = step->given[0].slot;
    if (step->action < IR_DO_GRID || step->action == IR_DO_GIVE)
        return true;
    for (uint32_t i = 0; i < step->given_count; i++)
        if (step->given[i].kind == IR_GIVEN_STREAM &&
            root_of(c, step->given[i].slot) != step->given[i].slot)
            return false;
    const int32_t held = c->holds[slot];
    const bool moves = step->action == IR_DO_SWAP || step->action == IR_DO_ASSIGN;
    c->holds[slot] =
        moves ? c->holds[step->given[1].slot] : OUTSIDE - (int32_t)(c->pipeline->slot_count + slot);
    if (step->action == IR_DO_SWAP)
        c->holds[step->given[1].slot] = held;
    return step->action != IR_DO_APART;
}

static bool is_call(const ir_node *step) {
    return step->detail.step->action == IR_DO_CALL;
}

/* A thread's tile shares what is computed again along x and y, but not along z. */
static bool is_cheap_enough(const chooser *c, const group *g, const ir_kernel *fused) {
    plan planned = plan_kernel(c->passes, fused);
    const uint32_t weight = weight_of_region(planned.interior->body);
    const bool loops = has_loops(planned.interior);
    arena memory = {0};
    const bool has_depth = survey_of(planned.interior, &memory).planes_overlap;
    arena_release(&memory);
    plan_release(&planned);
    return weight <= g->weight + g->weight / 4 ||
           (!loops && !has_depth && weight <= g->weight + STENCIL_WEIGHT);
}

/* Builds the group's kernel as things stand after its last call. */
static bool complete(const chooser *c, const group *g, fusion *f) {
    *f = g->f;
    for (uint32_t slot = 0; slot < c->pipeline->slot_count; slot++)
        if (c->holds[slot] >= 0)
            f->links[c->holds[slot]].is_kept = true;
    if (!fusion_build(f, c->passes->memory))
        return false;
    if (!f->recomputes || is_cheap_enough(c, g, &f->kernel))
        return true;
    fusion_release(f);
    return false;
}

/* ---- Choosing ---- */

static bool same_constant(const fusion *f, const fusion *other, uint32_t link) {
    const uint64_t *const bits[] = {f->links[link].constant, other->links[link].constant};
    return bits[0] && bits[1]
               ? memcmp(bits[0], bits[1],
                        fusion_param(f, link)->element->field_count * sizeof(uint64_t)) == 0
               : bits[0] == bits[1];
}

static bool same_fusion(const fusion *f, const fusion *other) {
    bool same = f->stage_count == other->stage_count;
    for (uint32_t i = 0; same && i < f->stage_count; i++)
        same = f->stages[i].kernel == other->stages[i].kernel;
    for (uint32_t i = 0; same && i < f->link_count; i++)
        same = f->links[i].before == other->links[i].before &&
               f->links[i].after == other->links[i].after &&
               f->links[i].maker == other->links[i].maker && same_constant(f, other, i);
    return same;
}

/* Keeps the list with the longest first. */
static void adopt(chooser *c, const fusion *f) {
    fusion_list *list = &c->chosen;
    for (uint32_t i = 0; i < list->count; i++) {
        if (same_fusion(f, &list->items[i])) {
            fusion_release(f);
            return;
        }
    }
    ARENA_PUSH(c->passes->memory, list->items, list->count, *f);
    uint32_t at = list->count - 1;
    for (; at > 0 && list->items[at - 1].stage_count < f->stage_count; at--)
        list->items[at] = list->items[at - 1];
    list->items[at] = *f;
}

/* The calls are chosen twice if there are devices, and the second time is for those. */
static uint32_t targets_of(const chooser *c) {
    return c->recomputes ? EXPLAIN_DEVICES : ~(uint32_t)EXPLAIN_DEVICES;
}

/* Some step before `at` is a call. */
static void explain_next_call(const chooser *c, row steps, uint32_t at, obstacle why) {
    uint32_t before = at - 1;
    while (!is_call(steps.steps[before]))
        before--;
    while (at < steps.count && !is_call(steps.steps[at]))
        at++;
    if (at < steps.count)
        steps_explain_obstacle(c->source, targets_of(c), steps.steps[before], steps.steps[at], why);
}

/* Grows a group from the call at `start`, and adopts the longest that pays and that ends with a
 * round. Returns the step after that one. */
static uint32_t choose_from(chooser *c, row steps, uint32_t start) {
    const uint32_t period = steps.round ? steps.round : 1;
    for (uint32_t slot = 0; slot < c->pipeline->slot_count; slot++)
        c->holds[slot] = OUTSIDE - (int32_t)slot;
    group g = {0};
    fusion best = {0};
    uint32_t end = start + 1;
    obstacle why = OBSTACLE_NONE;
    for (uint32_t at = start; !why && at < steps.count;) {
        group longer = g;
        why = add_stage(c, &longer, steps.steps[at]);
        if (why)
            break;
        g = longer;
        follow_call(c, &g, steps.steps[at++]->detail.step);
        for (; !why && at < steps.count && !is_call(steps.steps[at]); at++)
            why = follow_step(c, steps.steps[at]->detail.step) ? why : OBSTACLE_STEP;
        if ((g.f.stage_count == 1 && !g.loses_loops) || g.f.stage_count % period != 0)
            continue;
        fusion candidate;
        if (!complete(c, &g, &candidate)) {
            why = g.f.recomputes ? OBSTACLE_RECOMPUTES : OBSTACLE_LIMIT;
            break;
        }
        fusion_release(&best);
        best = candidate;
        end = at;
    }
    for (uint32_t i = 0; i < g.f.stage_count; i++)
        ir_function_free(g.f.stages[i].code);
    if (best.kernel.body) {
        steps_explain_fusion(c->source,
                             steps.round && !best.recomputes ? UINT32_MAX : targets_of(c), &best,
                             steps.steps + start, steps.round ? best.stage_count / period : 1);
        adopt(c, &best);
    }
    if (!steps.round)
        explain_next_call(c, steps, end, why);
    return end;
}

static void choose_in_row(chooser *c, row steps) {
    for (uint32_t at = 0; at < steps.count && c->chosen.count < MOST_FUSIONS;)
        at = is_call(steps.steps[at]) ? choose_from(c, steps, at) : at + 1;
}

/* The steps of a loop that never waits also run on from one round into the next. */
static void choose_across_rounds(chooser *c, row steps) {
    row rounds = {0};
    uint32_t calls = 0;
    uint32_t first = 0;
    for (uint32_t i = steps.count; i-- > 0;) {
        calls += is_call(steps.steps[i]);
        first = is_call(steps.steps[i]) ? i : first;
    }
    if (calls == 0 || calls > MOST_ROUNDS || c->chosen.count >= MOST_FUSIONS)
        return;
    for (uint32_t i = 0; i < MOST_ROUNDS * steps.count; i++)
        ARENA_PUSH(&c->memory, rounds.steps, rounds.count, steps.steps[i % steps.count]);
    rounds.round = calls;
    choose_from(c, rounds, first);
}

static bool is_step_or_result(const ir_node *node) {
    return node->op == IR_STEP ||
           (node->op == IR_QUERY && node->detail.step->action == IR_ASK_FIELD);
}

static void choose_in_region(chooser *c, const ir_region *region) {
    row steps = {0};
    bool is_broken = false;
    const ir_node *last_call = NULL;
    obstacle since_call = OBSTACLE_NONE;
    IR_EACH (node, region) {
        bool breaks = node->op == IR_QUERY && is_step_or_result(node);
        for (uint32_t i = 0; node->control && i < node->control->region_count; i++) {
            breaks |= ir_contains(node->control->regions[i], is_step_or_result);
            choose_in_region(c, node->control->regions[i]);
        }
        if (node->op == IR_STEP)
            ARENA_PUSH(&c->memory, steps.steps, steps.count, node);
        if (node->op == IR_STEP && is_call(node)) {
            steps_explain_obstacle(c->source, targets_of(c), last_call, node, since_call);
            last_call = node;
            since_call = OBSTACLE_NONE;
        }
        if (breaks) {
            since_call = node->op == IR_QUERY ? OBSTACLE_RESULT : OBSTACLE_CONTROL;
            choose_in_row(c, steps);
            steps = (row){0};
            is_broken = true;
        }
    }
    choose_in_row(c, steps);
    if (c->recomputes && !is_broken && region->owner && ir_is_loop(region->owner))
        choose_across_rounds(c, steps);
}

fusion_list steps_choose_fusions(planner *p, const ir_function *body, const ir_kernel *pipeline,
                                 bool for_devices) {
    chooser c = {.passes = p, .source = pipeline, .pipeline = pipeline->pipeline};
    c.alike = ARENA_ARRAY(&c.memory, uint32_t, c.pipeline->slot_count);
    c.holds = ARENA_ARRAY(&c.memory, int32_t, c.pipeline->slot_count);
    for (uint32_t slot = 0; slot < c.pipeline->slot_count; slot++)
        c.alike[slot] = slot;
    ir_walk(body->body, join_shapes, &c);
    choose_in_region(&c, body->body);
    c.recomputes = for_devices;
    if (for_devices)
        choose_in_region(&c, body->body);
    arena_release(&c.memory);
    return c.chosen;
}
