/* One instance's writes to scatter arrays, in terms of what targets have. */
#include "ir/rewrite.h"
#include "passes/device.h"
#include "passes/scatter.h"

#include <stddef.h>

/* ---- Queues ---- */

typedef struct enqueuer {
    const arrays *known;
    const scatter_plan *plan;
} enqueuer;

/* The runtime sees to it that offsets fit 32 bits. */
static bool enqueue(ir_rewriter *r, const ir_node *node) {
    const enqueuer *self = r->state;
    if (!scatter_updates_of(node))
        return false;
    const ir_kernel *kernel = self->known->kernel;
    const uint32_t param = node->detail.param;
    const ir_kind kind = kernel->params[param].element->fields[node->detail.index].kind;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    const uint32_t index = scatter_queue_of(kernel, self->plan, node);
    ir_make(r->b, IR_ENQUEUE, node->type,
            (ir_detail){.kind = (uint16_t)kind, .param = node->detail.kind, .index = index},
            (ir_node *[]){scatter_offset_in_memory(r->b, self->known, node, operands),
                          operands[IR_AXES + 1]},
            self->plan->queues[index].counts ? 1 : 2);
    return true;
}

ir_function *pass_enqueue(const ir_function *source, const arrays *known,
                          const scatter_plan *plan) {
    return ir_rewrite(source, enqueue, &(enqueuer){known, plan});
}

/* ---- Stores and atomics ---- */

static ir_node *field_address(ir_rewriter *r, const ir_node *node, ir_kind kind, uint32_t bytes) {
    const arrays *known = r->state;
    const uint32_t rank = known->kernel->params[node->detail.param].rank;
    ir_node *element = arrays_element(r->b, known, node->detail.param, kind,
                                      ir_mapped_list(r, node->operands, rank), rank);
    return arrays_offset(r->b, element, bytes / ir_kind_size(kind));
}

static void put_whole(ir_rewriter *r, const ir_node *node, const ir_element *element) {
    const uint32_t together = scatter_is_indivisible(element) ? element->field_count : 1;
    ir_node **values = ir_mapped_list(r, node->operands + IR_AXES, node->operand_count - IR_AXES);
    for (uint32_t i = 0; i < node->operand_count - IR_AXES; i += together) {
        const uint32_t field = i % element->field_count;
        const ir_kind kind = scatter_stored_kind(element, field);
        const uint32_t bytes =
            i / element->field_count * element->size + element->fields[field].offset;
        for (uint32_t k = i; k < i + together; k++)
            values[k] = ir_bitcast(r->b, ir_value_kind(kind), values[k]);
        pack_store(r->b, field_address(r, node, kind, bytes), together, values + i);
    }
}

static void put_part(ir_rewriter *r, const ir_node *node, const ir_element *element) {
    ir_builder *b = r->b;
    const bool stores = node->detail.kind == IR_PUT;
    const ir_field *field = &element->fields[node->detail.index];
    const ir_kind kind = stores ? scatter_stored_kind(element, node->detail.index) : field->kind;
    ir_node *further = ir_with_int(b, IR_SHR, ir_mapped(r, node->operands[IR_AXES]),
                                   __builtin_ctz(ir_kind_size(kind)));
    ir_node *address =
        ir_binary(b, IR_OFFSET, field_address(r, node, kind, field->offset), further);
    ir_node *value = ir_bitcast(b, ir_value_kind(kind), ir_mapped(r, node->operands[IR_AXES + 1]));
    ir_make(b, stores ? IR_STORE : IR_ATOMIC, node->type,
            (ir_detail){.kind = stores ? 0 : node->detail.kind}, IR_LIST(address, value));
}

static bool put(ir_rewriter *r, const ir_node *node) {
    const arrays *known = r->state;
    if (!ir_is_put(node))
        return false;
    (node->op == IR_PUT ? put_whole : put_part)(r, node,
                                                known->kernel->params[node->detail.param].element);
    return true;
}

ir_function *pass_puts(const ir_function *source, const arrays *known) {
    return ir_rewrite(source, put, (void *)known);
}
