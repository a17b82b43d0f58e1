/* Teams: several threads run one instance, and share the iterations of its accumulation loops.
 *
 * Every thread of a group must get to the places where teams add up their parts. So the code
 * between those stands in phases, which a thread skips if it is outside the box or has failed. */
#include "ir/rewrite.h"
#include "passes/accumulate.h"
#include "passes/device.h"
#include "passes/range.h"
#include "passes/schedule.h"
#include "passes/weight.h"

#include <stddef.h>

enum { UNKNOWN_TRIPS = 32 };

typedef struct team {
    ir_rewriter r;
    math_mode math;
    uint32_t axis;
    uint32_t unroll;
    const depend_set *sets;
    depend_set axes; /* that the loops' results vary along */
    bool *scratch;   /* for accumulate_operator */
} team;

/* ---- Which loops ---- */

static bool is_shared(const ir_node *node, math_mode math, bool *scratch) {
    return schedule_can_cross(node, math, scratch) && node->control->result_count > 0;
}

/* An open-ended loop might never end on the sum that a failed thread leaves its team with. */
static bool needs_one_thread(const ir_node *node) {
    return node->op == IR_LOOP || node->op == IR_LOCAL || ir_is_put(node) || node->op == IR_PRINT;
}

const ir_node *team_find_loop(const ir_function *kernel, math_mode math) {
    if (ir_contains(kernel->body, needs_one_thread))
        return NULL;
    arena memory = {0};
    bool *scratch = ARENA_ARRAY(&memory, bool, kernel->node_count);
    const ir_node *heaviest = NULL;
    uint32_t most = 0;
    bool all_shared = true;
    IR_EACH (node, kernel->body) {
        if (!ir_is_loop(node))
            continue;
        all_shared &= is_shared(node, math, scratch);
        const uint32_t weight = weight_of_region(ir_body(node));
        heaviest = weight > most ? node : heaviest;
        most = weight > most ? weight : most;
    }
    arena_release(&memory);
    return all_shared ? heaviest : NULL;
}

/* ---- One thread's part of a loop ---- */

/* What a team walks along, and no other team does, would only push other data out of the caches. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    const team *t = r->state;
    const ir_node *loop = node->region->owner;
    if (node->op != IR_READ || t->axis != 0 || !loop || !ir_is_loop(loop) ||
        depend_access(t->sets, node, depend_loop(loop)) != ACCESS_CONTIGUOUS ||
        depend_access(t->sets, node, DEPEND_X) != ACCESS_SCATTERED ||
        (t->sets[node->id] & DEPEND_AXES) != (t->axes & DEPEND_AXES))
        return false;
    ir_detail once = node->detail;
    once.kind = IR_ONCE;
    return ir_map(r, node,
                  ir_make(r->b, IR_READ, node->type, once,
                          ir_mapped_list(r, node->operands, node->operand_count),
                          node->operand_count));
}

/* Runs the iteration that is `offset` past the start. One past the end repeats the last, and drops
 * its term, so that no branch comes between the loads of a round. */
static void run_iteration(team *t, const ir_node *loop, ir_node *offset, ir_node *last,
                          ir_node **sums) {
    ir_builder *b = t->r.b;
    const ir_region *body = ir_body(loop);
    ir_node *taken = ir_convert(b, IR_I32, ir_binary(b, IR_MIN, offset, last));
    ir_map(&t->r, body->arguments[0],
           ir_binary(b, IR_ADD, ir_mapped(&t->r, loop->operands[0]), taken));
    ir_map_list(&t->r, body->arguments + 1, sums, body->yield_count);
    ir_node **next = ir_rewrite_region(&t->r, body);
    for (uint32_t i = 0; i < body->yield_count; i++)
        sums[i] = ir_select(b, ir_binary(b, IR_LE, offset, last), next[i], sums[i]);
}

static ir_node **starting_sums(team *t, const ir_node *loop) {
    ir_builder *b = t->r.b;
    ir_node *leads = ir_with_int(b, IR_EQ, ir_launch_input(b, IR_INPUT_THREAD, 0, t->axis), 0);
    ir_node **sums = ir_mapped_list(&t->r, loop->operands + 2, loop->control->result_count);
    for (uint32_t i = 0; i < loop->control->result_count; i++) {
        const ir_type type = sums[i]->type;
        const uint64_t identity =
            ir_fold_start(accumulate_operator(loop, i, t->scratch), type.kind);
        sums[i] = ir_select(b, leads, sums[i], ir_const(b, type, identity));
    }
    return sums;
}

static void run_part(team *t, const ir_node *loop) {
    ir_builder *b = t->r.b;
    const uint32_t count = loop->control->result_count;
    for (uint32_t i = 0; i < count; i++)
        t->axes |= t->sets[loop->control->results[i]->id];
    ir_node **bounds = ir_mapped_list(&t->r, loop->operands, 2);
    ir_node *size = grid_input(b, IR_U32, IR_INPUT_GROUP_SIZE, t->axis);
    ir_node *length = ir_with_int(b, IR_MUL, size, t->unroll);
    ir_node *trips = ir_convert(b, IR_U32, ir_binary(b, IR_SUB, bounds[1], bounds[0]));
    ir_node *last = ir_with_int(b, IR_SUB, trips, 1);
    ir_node *shift = ir_unary(b, IR_POPCOUNT, ir_with_int(b, IR_SUB, length, 1));
    ir_node *rounds = ir_select(b, ir_binary(b, IR_LT, bounds[0], bounds[1]),
                                ir_with_int(b, IR_ADD, ir_binary(b, IR_SHR, last, shift), 1),
                                ir_int(b, IR_U32, 0));
    ir_node *copy = ir_open_for(b, ir_int(b, IR_I32, 0), ir_convert(b, IR_I32, rounds), 1,
                                starting_sums(t, loop), count);
    copy->detail.param = 1;
    ir_node **arguments = ir_join(b, b->region->arguments, 1 + count, NULL, 0);
    arguments[0]->name = "round";
    ir_node *offset = grid_advance(b, grid_input(b, IR_U32, IR_INPUT_THREAD, t->axis),
                                   ir_convert(b, IR_U32, arguments[0]), length);
    for (uint32_t i = 0; i < t->unroll; i++)
        run_iteration(t, loop, grid_advance(b, offset, size, ir_int(b, IR_U32, i)), last,
                      arguments + 1);
    ir_close(b, arguments + 1, count);
    ir_map_list(&t->r, loop->control->results, copy->control->results, count);
}

/* ---- Phases ---- */

static void open_phase(team *t, bool is_last) {
    ir_builder *b = t->r.b;
    ir_node *runs = ir_binary(b, IR_LT, ir_convert(b, IR_I32, ir_position(b, 0)),
                              grid_input(b, IR_I32, IR_INPUT_BOX_HI, 0));
    if (is_last)
        runs = ir_binary(b, IR_AND, runs,
                         ir_with_int(b, IR_EQ, ir_launch_input(b, IR_INPUT_THREAD, 0, t->axis), 0));
    ir_node *running = ir_make(b, IR_RUNNING, ir_scalar(IR_BOOL), IR_NO_DETAIL, NULL, 0);
    ir_open_if(b, ir_binary(b, IR_AND, runs, running))->detail =
        (ir_detail){.kind = IR_FENCE, .param = is_last ? 0 : IR_CATCH};
}

typedef struct handover {
    ir_node **old;
    uint32_t count;
} handover;

static void hand_over(team *t, handover *values, const ir_node *old) {
    const ir_node *value = t->r.map[old->id];
    if (value && value->type.kind != IR_VOID && value->region == t->r.b->region)
        ARENA_PUSH(&t->r.scratch, values->old, values->count, (ir_node *)old);
}

/* Yields every value that the nodes from `first` to `last` made. Few outlive pass_dead. */
static void close_phase(team *t, const ir_node *first, const ir_node *last) {
    ir_builder *b = t->r.b;
    handover values = {0};
    for (const ir_node *node = first; node != last->next; node = node->next) {
        hand_over(t, &values, node);
        for (uint32_t i = 0; node->control && i < node->control->result_count; i++)
            hand_over(t, &values, node->control->results[i]);
    }
    ir_node **yields = ir_mapped_list(&t->r, values.old, values.count);
    ir_else(b, yields, values.count);
    for (uint32_t i = 0; i < values.count; i++)
        yields[i] = ir_const(b, yields[i]->type, 0);
    ir_map_list(&t->r, values.old, ir_close(b, yields, values.count)->control->results,
                values.count);
}

static void add_up_parts(team *t, const ir_node *loop) {
    for (uint32_t i = 0; i < loop->control->result_count; i++) {
        const ir_node *result = loop->control->results[i];
        const ir_detail how = {.kind = (uint16_t)accumulate_operator(loop, i, t->scratch),
                               .index = t->axis};
        ir_map(&t->r, result,
               ir_make(t->r.b, IR_TEAM, result->type, how,
                       IR_LIST(ir_mapped(&t->r, result),
                               ir_launch_input(t->r.b, IR_INPUT_THREAD, 0, t->axis),
                               ir_launch_input(t->r.b, IR_INPUT_GROUP_SIZE, 0, t->axis))));
    }
}

/* Runs the nodes up to and including the next loop, or the end. Returns the node after those. */
static const ir_node *run_phase(team *t, const ir_node *first) {
    const ir_node *loop = first;
    while (loop && !is_shared(loop, t->math, t->scratch))
        loop = loop->next;
    open_phase(t, !loop);
    for (const ir_node *node = first; node != loop; node = node->next)
        ir_rewrite_node(&t->r, node);
    if (!loop) {
        ir_close(t->r.b, NULL, 0);
        return NULL;
    }
    run_part(t, loop);
    close_phase(t, first, loop);
    add_up_parts(t, loop);
    return loop->next;
}

ir_function *pass_team(const ir_function *source, math_mode math, uint32_t axis, uint32_t unroll) {
    ir_builder b = ir_builder_start(source->name, true);
    team t = {.math = math, .axis = axis, .unroll = unroll};
    t.r = ir_rewriter_start(&b, source, visit, &t);
    t.sets = depend_analyse(source, &t.r.scratch);
    t.scratch = ARENA_ARRAY(&t.r.scratch, bool, source->node_count);
    for (const ir_node *node = source->body->first; node;)
        node = run_phase(&t, node);
    ir_rewriter_end(&t.r);
    return ir_builder_finish(&b, NULL, 0);
}

/* ---- The grid ---- */

typedef struct placer {
    ir_builder b;
    instance_code code;
    const ir_kernel *kernel;
    uint32_t axis;
    ir_node *position[IR_AXES];
} placer;

/* All threads of a group must run the same code, so only a launch that is all interior can do
 * without the checks. */
static void run_stretch(void *state, ir_node *index, ir_node *const *sums) {
    placer *self = state;
    ir_builder *b = &self->b;
    ir_node *within = grid_advance(b, grid_input(b, IR_I32, IR_INPUT_THREAD, 1 - self->axis), index,
                                   grid_input(b, IR_I32, IR_INPUT_GROUP_SIZE, 1 - self->axis));
    self->position[0] = ir_exact(b, IR_ADD, grid_input(b, IR_I32, IR_INPUT_BOX_LO, 0), within);
    ir_suggest_name(self->position[0], "at_x");
    ir_node *position[IR_AXES];
    for (uint32_t i = 0; i < IR_AXES; i++)
        position[i] = ir_convert(b, IR_I64, self->position[i]);
    if (self->code.interior) {
        ir_open_if(b, grid_knows(b, IR_FACT_INTERIOR))->detail.kind = IR_FENCE;
        tile_run(b, self->code.interior, self->kernel, position, sums);
        ir_else(b, NULL, 0);
    }
    tile_run(b, self->code.general, self->kernel, position, sums);
    if (self->code.interior)
        ir_close(b, NULL, 0);
}

ir_function *pass_team_grid(instance_code code, const ir_kernel *kernel, uint32_t axis) {
    placer self = {ir_builder_start(code.general->name, true), code, kernel, axis, {0}};
    ir_builder *b = &self.b;
    self.position[1] = grid_zero_if(b, IR_FACT_ONE_ROW,
                                    ir_exact(b, IR_ADD, grid_input(b, IR_I32, IR_INPUT_BOX_LO, 1),
                                             grid_input(b, IR_I32, IR_INPUT_GROUP, 1)));
    ir_suggest_name(self.position[1], "at_y");
    grid_find_plane(b, IR_I32, self.position);
    if (ir_has(code.general->body, IR_FOLD))
        grid_run_steps(b, kernel, code.general, IR_I32, run_stretch, &self);
    else
        run_stretch(&self, grid_input(b, IR_I32, IR_INPUT_GROUP, 0), NULL);
    return ir_builder_finish(b, NULL, 0);
}

/* ---- The length of the loop ---- */

/* A loop whose bounds come from data, and that walks along a list, is taken to walk its instance's
 * share of that list. */
static ir_node *share_of_list(range_analysis *a, const ir_node *loop) {
    ir_builder *b = &a->b;
    IR_EACH (node, ir_body(loop)) {
        if (node->op != IR_READ || node->operand_count != 1 ||
            depend_access(a->sets, node, depend_loop(loop)) != ACCESS_CONTIGUOUS)
            continue;
        ir_node *share =
            ir_convert(b, IR_F32, ir_launch_input(b, IR_INPUT_EXTENT, node->detail.param, 0));
        for (uint32_t axis = 0; axis < IR_AXES; axis++)
            if (a->sets[loop->id] >> axis & 1)
                share = ir_binary(b, IR_DIV, share, grid_input(b, IR_F32, IR_INPUT_DOMAIN, axis));
        return share;
    }
    return ir_int(b, IR_F32, UNKNOWN_TRIPS);
}

ir_function *team_trips(const ir_function *kernel, const ir_node *loop) {
    range_analysis a;
    range_start(&a, kernel, true);
    const range counter = range_of(&a, ir_body(loop)->arguments[0]);
    if (!counter.lo || (a.sets[loop->id] & DEPEND_DATA))
        return range_finish(&a, share_of_list(&a, loop));
    ir_node *span = ir_convert(&a.b, IR_F32, ir_binary(&a.b, IR_SUB, counter.hi, counter.lo));
    return range_finish(&a, ir_with_int(&a.b, IR_ADD, span, 1));
}
