/* Moves the reading of a reduction's result, and the arithmetic on it, past the steps that do not
 * use it. Reading waits for every call before it, which ends any fusion. */
#include "ir/rewrite.h"
#include "passes/steps.h"

#include <stddef.h>

/* Each is one more kernel to compile. */
enum { MOST_DERIVED = 16 };
enum { FARTHEST_FOLD = 64 }; /* in nodes */

typedef struct delayer {
    const ir_pipeline *pipeline;
    pipeline_plan *planned;
    arena *lasting;
    bool *waits;             /* by id */
    const ir_node **waiting; /* in their order; all are of the region being copied */
    uint32_t count;
} delayer;

static bool uses_waiting(const delayer *d, const ir_node *node) {
    for (uint32_t i = 0; i < node->operand_count; i++)
        if (d->waits[node->operands[i]->id])
            return true;
    return false;
}

static void catch_up(ir_rewriter *r) {
    delayer *d = r->state;
    const ir_place *place = r->b->place;
    for (uint32_t i = 0; i < d->count; i++) {
        d->waits[d->waiting[i]->id] = false;
        r->b->place = d->waiting[i]->place;
        ir_copy_node(r, d->waiting[i]);
    }
    r->b->place = place;
    d->count = 0;
}

static bool hand_on(ir_rewriter *r, const ir_node *node) {
    const delayer *d = r->state;
    const ir_kernel *derived =
        d->planned && d->planned->derived_count < MOST_DERIVED && node->op == IR_STEP
            ? steps_hand_on(r, node, d->waits, d->pipeline, d->lasting)
            : NULL;
    if (derived)
        ARENA_PUSH(d->lasting, d->planned->derived, d->planned->derived_count, derived);
    return derived != NULL;
}

static const ir_kernel *kernel_of(const ir_node *node) {
    return node->op == IR_STEP ? node->detail.step->kernel : NULL;
}

/* Where the host must wait anyway, it does so after the last fold. The maps after that one are then
 * free to join those that need the results. */
static bool ends_folds(const delayer *d, const ir_node *node) {
    if (d->planned || d->count == 0 || !kernel_of(node))
        return false;
    for (uint32_t i = 0; node && i < FARTHEST_FOLD && !uses_waiting(d, node);
         i++, node = node->next)
        if (kernel_of(node) && kernel_of(node)->fold_count > 0)
            return false;
    return true;
}

/* Each call has slots of its own for its results, so no step in the same region changes one. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    delayer *d = r->state;
    const bool is_result = node->op == IR_QUERY && node->detail.step->action == IR_ASK_FIELD;
    const bool uses = uses_waiting(d, node);
    if (is_result || (uses && ir_class_of(node) == IR_CLASS_ARITHMETIC)) {
        d->waits[node->id] = true;
        d->waiting[d->count++] = node;
    } else if (!uses || !hand_on(r, node)) {
        if (uses || ends_folds(d, node) || ir_class_of(node) == IR_CLASS_CONTROL ||
            node->op == IR_EXIT)
            catch_up(r);
        ir_copy_node(r, node);
    }
    if (!node->next)
        catch_up(r);
    return true;
}

ir_function *steps_delay(const ir_function *source, const ir_kernel *pipeline,
                         pipeline_plan *planned, arena *lasting) {
    arena memory = {0};
    delayer d = {.pipeline = pipeline->pipeline,
                 .planned = planned,
                 .lasting = lasting,
                 .waits = ARENA_ARRAY(&memory, bool, source->node_count),
                 .waiting = ARENA_ARRAY(&memory, const ir_node *, source->node_count)};
    ir_function *result = ir_rewrite(source, visit, &d);
    arena_release(&memory);
    return result;
}
