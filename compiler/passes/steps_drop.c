/* Finds where the contents of a pipeline's streams die. The runtime then reuses their memory, and
 * a fused kernel need not write them at all. */
#include "ir/rewrite.h"
#include "passes/steps.h"

#include <string.h>

/* Of slots, a bit each. */
typedef uint64_t *slot_set;

typedef struct liveness {
    arena memory;
    arena *lasting;
    const ir_pipeline *pipeline;
    uint32_t words;
    slot_set *at_head;     /* by the id of a loop */
    const ir_node **prior; /* by id, in the same region */
    uint32_t **dying;      /* by the id of a step: for each argument, 1 + a slot to drop, or 0 */
} liveness;

static bool has(const uint64_t *set, uint32_t slot) {
    return set[slot / 64] >> slot % 64 & 1;
}

static void put(slot_set set, uint32_t slot, bool live) {
    set[slot / 64] = (set[slot / 64] & ~(UINT64_C(1) << slot % 64)) | (uint64_t)live << slot % 64;
}

/* Returns whether `to` grew. */
static bool join(const liveness *l, slot_set to, const uint64_t *from) {
    uint64_t added = 0;
    for (uint32_t i = 0; i < l->words; i++) {
        added |= from[i] & ~to[i];
        to[i] |= from[i];
    }
    return added != 0;
}

static uint32_t root_of(const liveness *l, const ir_given *given) {
    return l->pipeline->slots[given->slot].root;
}

static void note_deaths(liveness *l, const ir_node *node, const uint64_t *after) {
    const ir_step *step = node->detail.step;
    if (!l->dying[node->id])
        l->dying[node->id] = ARENA_ARRAY(&l->memory, uint32_t, step->given_count);
    uint32_t *dying = l->dying[node->id];
    for (uint32_t i = 0; i < step->given_count; i++) {
        const bool is_stream = step->given[i].kind == IR_GIVEN_STREAM;
        dying[i] = is_stream && !has(after, root_of(l, &step->given[i]))
                       ? 1 + root_of(l, &step->given[i])
                       : 0;
        for (uint32_t earlier = 0; earlier < i; earlier++)
            dying[i] = dying[earlier] == dying[i] ? 0 : dying[i];
    }
}

static bool swaps_whole_streams(const liveness *l, const ir_step *step) {
    return step->action == IR_DO_SWAP && root_of(l, &step->given[0]) == step->given[0].slot &&
           root_of(l, &step->given[1]) == step->given[1].slot;
}

/* Takes what is live after a step to what is live before it. */
static void cross_step(liveness *l, const ir_node *node, slot_set live) {
    const ir_step *step = node->detail.step;
    if (swaps_whole_streams(l, step)) {
        const bool first = has(live, step->given[0].slot);
        put(live, step->given[0].slot, has(live, step->given[1].slot));
        put(live, step->given[1].slot, first);
        return;
    }
    if (step->action < IR_DO_GRID || step->action == IR_ASK_EXTENT)
        return;
    if (step->action == IR_DO_CALL || step->action == IR_DO_ASSIGN)
        note_deaths(l, node, live);
    for (uint32_t i = 0; i < step->given_count; i++)
        if (step_replaces(step, l->pipeline, i))
            put(live, step->given[i].slot, false);
    for (uint32_t i = 0; i < step->given_count; i++)
        if (step->given[i].kind == IR_GIVEN_STREAM && !step_replaces(step, l->pipeline, i))
            put(live, root_of(l, &step->given[i]), true);
}

static void cross_region(liveness *l, const ir_region *region, slot_set live, const uint64_t *exit);

static void cross_if(liveness *l, const ir_node *node, slot_set live) {
    uint64_t other[l->words];
    memcpy(other, live, sizeof other);
    cross_region(l, node->control->regions[0], live, NULL);
    cross_region(l, node->control->regions[1], other, NULL);
    join(l, live, other);
}

/* The set at the head only grows, and is kept between visits, so nested loops settle quickly. */
static void cross_loop(liveness *l, const ir_node *loop, slot_set live) {
    if (!l->at_head[loop->id])
        l->at_head[loop->id] = ARENA_ARRAY(&l->memory, uint64_t, l->words);
    slot_set head = l->at_head[loop->id];
    uint64_t within[l->words];
    if (loop->op == IR_FOR)
        join(l, head, live);
    do {
        memcpy(within, head, sizeof within);
        cross_region(l, ir_body(loop), within, live);
    } while (join(l, head, within));
    memcpy(live, head, sizeof within);
}

static void cross_region(liveness *l, const ir_region *region, slot_set live,
                         const uint64_t *exit) {
    for (const ir_node *node = region->last; node; node = l->prior[node->id]) {
        if (node->op == IR_STEP || node->op == IR_QUERY)
            cross_step(l, node, live);
        else if (node->op == IR_IF)
            cross_if(l, node, live);
        else if (ir_is_loop(node))
            cross_loop(l, node, live);
        else if (node->op == IR_EXIT && exit)
            join(l, live, exit);
    }
}

static void link_back(const ir_node *node, void *state) {
    const liveness *l = state;
    if (node->next)
        l->prior[node->next->id] = node;
}

static bool add_drops(ir_rewriter *r, const ir_node *node) {
    const liveness *l = r->state;
    const uint32_t *dying = l->dying[node->id];
    if (!dying)
        return false;
    ir_copy_node(r, node);
    for (uint32_t i = 0; i < node->detail.step->given_count; i++) {
        if (!dying[i])
            continue;
        const ir_given given = {.kind = IR_GIVEN_STREAM, .slot = dying[i] - 1};
        const ir_step drop = {IR_DO_DROP, NULL, arena_copy(l->lasting, &given, 1, sizeof given), 1};
        ir_make(r->b, IR_STEP, node->type,
                (ir_detail){.step = arena_copy(l->lasting, &drop, 1, sizeof drop)}, NULL, 0);
    }
    return true;
}

ir_function *steps_drop(const ir_function *source, const ir_kernel *pipeline, arena *memory) {
    liveness l = {.lasting = memory,
                  .pipeline = pipeline->pipeline,
                  .words = pipeline->pipeline->slot_count / 64 + 1};
    l.at_head = ARENA_ARRAY(&l.memory, slot_set, source->node_count);
    l.prior = ARENA_ARRAY(&l.memory, const ir_node *, source->node_count);
    l.dying = ARENA_ARRAY(&l.memory, uint32_t *, source->node_count);
    ir_walk(source->body, link_back, &l);
    slot_set live = ARENA_ARRAY(&l.memory, uint64_t, l.words);
    for (uint32_t i = 0; i < pipeline->param_count; i++)
        put(live, i, !ir_role_is_source(pipeline->params[i].role));
    cross_region(&l, source->body, live, NULL);
    ir_function *result = ir_rewrite(source, add_drops, &l);
    arena_release(&l.memory);
    return result;
}
