/* Atomics on one address take turns. So a device's thread holds an update back for as long as the
 * next ones go to the same scalar, and makes one atomic of the whole streak. */
#include "ir/rewrite.h"
#include "passes/scatter.h"

#include <stddef.h>

enum { MOST_STREAKS = 8, NOWHERE = INT32_MIN };

/* Of the updates of one field. */
typedef struct streak {
    const ir_node *first; /* update */
    ir_node *offset;      /* variables */
    ir_node *total;
} streak;

typedef struct holder {
    const arrays *known;
    const scatter_plan *plan;
    streak streaks[MOST_STREAKS];
    uint32_t count;
} holder;

static const streak *streak_of(const holder *h, const ir_node *node) {
    for (const streak *s = h->streaks; scatter_updates_of(node) && s < h->streaks + h->count; s++)
        if (s->first->detail.param == node->detail.param &&
            s->first->detail.index == node->detail.index)
            return s;
    return NULL;
}

static void note_update(const ir_node *node, void *state) {
    holder *h = state;
    if (scatter_updates_of(node) && !h->plan->arrays[node->detail.param].apart &&
        !streak_of(h, node) && h->count < MOST_STREAKS)
        h->streaks[h->count++].first = node;
}

static ir_kind kind_of(const holder *h, const ir_node *update) {
    return h->known->kernel->params[update->detail.param]
        .element->fields[update->detail.index]
        .kind;
}

static void end_streak(ir_builder *b, const holder *h, const streak *s) {
    ir_node *offset = ir_get(b, s->offset);
    ir_open_if(b, ir_with_int(b, IR_NE, offset, NOWHERE));
    ir_node *array =
        arrays_element(b, h->known, s->first->detail.param, kind_of(h, s->first), NULL, 0);
    ir_make(b, IR_ATOMIC, ir_scalar(IR_VOID), (ir_detail){.kind = s->first->detail.kind},
            IR_LIST(ir_binary(b, IR_OFFSET, array, offset), ir_get(b, s->total)));
    ir_close(b, NULL, 0);
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const holder *h = r->state;
    const streak *s = streak_of(h, node);
    if (!s)
        return false;
    ir_builder *b = r->b;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    ir_node *offset = scatter_offset_in_memory(b, h->known, node, operands);
    ir_node *term = operands[IR_AXES + 1];
    ir_open_if(b, ir_binary(b, IR_EQ, offset, ir_get(b, s->offset)));
    ir_set(b, s->total, ir_binary(b, node->detail.kind, ir_get(b, s->total), term));
    ir_else(b, NULL, 0);
    end_streak(b, h, s);
    ir_set(b, s->offset, offset);
    ir_set(b, s->total, term);
    ir_close(b, NULL, 0);
    return true;
}

ir_function *pass_streaks(const ir_function *source, const arrays *known,
                          const scatter_plan *plan) {
    ir_builder builder = ir_builder_start(source->name, true);
    ir_builder *b = &builder;
    holder h = {.known = known, .plan = plan};
    ir_walk(source->body, note_update, &h);
    for (streak *s = h.streaks; s < h.streaks + h.count; s++) {
        s->offset = ir_local(b, ir_scalar(IR_I32), 1, "streak_at");
        s->total = ir_local(b, ir_scalar(ir_value_kind(kind_of(&h, s->first))), 1, "streak");
        ir_set(b, s->offset, ir_int(b, IR_I32, NOWHERE));
    }
    ir_inline(b, source, NULL, visit, &h);
    b->place = NULL;
    for (const streak *s = h.streaks; s < h.streaks + h.count; s++)
        end_streak(b, &h, s);
    return ir_builder_finish(b, NULL, 0);
}
