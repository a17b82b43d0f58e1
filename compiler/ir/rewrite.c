/* Copies nodes from one function to another. */
#include "ir/rewrite.h"

#include <stddef.h>

ir_rewriter ir_rewriter_start(ir_builder *b, const ir_function *source, ir_visitor *visit,
                              void *state) {
    ir_rewriter r = {.b = b, .visit = visit, .state = state};
    r.map = ARENA_ARRAY(&r.scratch, ir_node *, source->node_count);
    return r;
}

void ir_rewriter_end(ir_rewriter *r) {
    arena_release(&r->scratch);
}

ir_node *ir_mapped(ir_rewriter *r, const ir_node *old) {
    if (ir_is_const(old) && !r->map[old->id])
        r->map[old->id] = ir_const(r->b, old->type, old->detail.bits);
    return r->map[old->id];
}

ir_node **ir_mapped_list(ir_rewriter *r, ir_node *const *old, uint32_t count) {
    ir_node **values = ARENA_ARRAY(&r->scratch, ir_node *, count);
    for (uint32_t i = 0; i < count; i++)
        values[i] = ir_mapped(r, old[i]);
    return values;
}

bool ir_map(ir_rewriter *r, const ir_node *old, ir_node *value) {
    ir_suggest_name(value, old->name);
    r->map[old->id] = value;
    return true;
}

void ir_map_list(ir_rewriter *r, ir_node *const *old, ir_node *const *values, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        ir_map(r, old[i], values[i]);
}

void ir_rewrite_node(ir_rewriter *r, const ir_node *node) {
    r->b->place = node->place;
    if (!r->visit || !r->visit(r, node))
        ir_copy_node(r, node);
}

ir_node **ir_rewrite_region(ir_rewriter *r, const ir_region *region) {
    IR_EACH (node, region)
        ir_rewrite_node(r, node);
    return ir_mapped_list(r, region->yields, region->yield_count);
}

static void copy_if(ir_rewriter *r, const ir_node *node) {
    const ir_control *old = node->control;
    const uint32_t count = old->result_count;
    ir_node *condition = ir_mapped(r, node->operands[0]);
    if (ir_is_const(condition)) {
        const ir_region *taken = old->regions[condition->detail.bits ? 0 : 1];
        ir_map_list(r, old->results, ir_rewrite_region(r, taken), count);
        return;
    }
    ir_reopen_if(r, node);
    ir_else(r->b, ir_rewrite_region(r, old->regions[0]), count);
    ir_map_list(r, old->results, ir_close_if(r->b, ir_rewrite_region(r, old->regions[1]), count),
                count);
}

void ir_reopen_if(ir_rewriter *r, const ir_node *old) {
    ir_open_if(r->b, ir_mapped(r, old->operands[0]))->detail = old->detail;
}

ir_node **ir_reopen_loop(ir_rewriter *r, const ir_node *old, ir_node *const *initials,
                         uint32_t count) {
    if (old->op == IR_LOOP)
        return ir_open_loop(r->b, initials, count)->control->regions[0]->arguments;
    ir_node **bounds = ir_mapped_list(r, old->operands, 2);
    ir_open_for(r->b, bounds[0], bounds[1], old->detail.index, initials, count)->detail =
        old->detail;
    ir_map(r, old->control->regions[0]->arguments[0], r->b->region->arguments[0]);
    return r->b->region->arguments + 1;
}

static void copy_loop(ir_rewriter *r, const ir_node *node) {
    const ir_region *body = node->control->regions[0];
    const uint32_t count = node->control->result_count;
    ir_node **initials = ir_mapped_list(r, node->operands + ir_first_initial(node), count);
    ir_node **carried = ir_reopen_loop(r, node, initials, count);
    for (uint32_t i = 0; i < count; i++) {
        const ir_node *argument = body->arguments[ir_first_carried(node) + i];
        const bool unchanged = body->yields[i] == argument ||
                               body->yields[i] == node->operands[ir_first_initial(node) + i];
        ir_map(r, argument, unchanged ? initials[i] : carried[i]);
    }
    const ir_node *copy = ir_close(r->b, ir_rewrite_region(r, body), count);
    ir_map_list(r, node->control->results, copy->control->results, count);
}

static void copy_call(ir_rewriter *r, const ir_node *node) {
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    const ir_node *call = ir_call(r->b, node->detail.callee, operands, node->operand_count);
    ir_map_list(r, node->control->results, call->control->results, call->control->result_count);
}

static void copy_plain(ir_rewriter *r, const ir_node *node) {
    ir_node *few[3];
    ir_node model = *node;
    model.operands = node->operand_count <= COUNT_OF(few)
                         ? few
                         : ARENA_ARRAY(&r->scratch, ir_node *, node->operand_count);
    for (uint32_t i = 0; i < node->operand_count; i++)
        model.operands[i] = ir_mapped(r, node->operands[i]);
    ir_map(r, node, ir_emit(r->b, &model));
}

void ir_copy_node(ir_rewriter *r, const ir_node *node) {
    if (node->op == IR_IF)
        copy_if(r, node);
    else if (ir_is_loop(node))
        copy_loop(r, node);
    else if (node->op == IR_CALL)
        copy_call(r, node);
    else
        copy_plain(r, node);
}

ir_node **ir_inline(ir_builder *b, const ir_function *source, ir_node *const *arguments,
                    ir_visitor *visit, void *state) {
    const ir_region *body = source->body;
    ir_rewriter r = ir_rewriter_start(b, source, visit, state);
    ir_map_list(&r, body->arguments, arguments, body->argument_count);
    ir_node **yields = ir_join(b, ir_rewrite_region(&r, body), body->yield_count, NULL, 0);
    ir_rewriter_end(&r);
    return yields;
}

ir_function *ir_rewrite(const ir_function *source, ir_visitor *visit, void *state) {
    const ir_region *body = source->body;
    ir_builder b = ir_builder_start(source->name, true);
    b.function->rare = source->rare;
    for (uint32_t i = 0; i < body->argument_count; i++)
        ir_argument(&b, body->arguments[i]->type, NULL);
    return ir_builder_finish(&b, ir_inline(&b, source, b.region->arguments, visit, state),
                             body->yield_count);
}
