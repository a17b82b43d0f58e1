/* Address arithmetic. Offsets are 64-bit, and what changes least often is added first, so that the
 * builder can lift it out of loops. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/arrays.h"

#include <stddef.h>

ir_node *arrays_offset(ir_builder *b, ir_node *address, int64_t count) {
    if (address->op == IR_OFFSET && ir_is_const(address->operands[1])) {
        count += ir_const_int(address->operands[1]);
        address = address->operands[0];
    }
    return ir_binary(b, IR_OFFSET, address, ir_int(b, IR_I64, count));
}

ir_node *arrays_table(ir_builder *b, const ir_table *table) {
    return ir_make(b, IR_TABLE, (ir_type){(uint8_t)table->kind, 1, IR_CONSTANT},
                   (ir_detail){.table = table}, NULL, 0);
}

ir_node *arrays_stride(ir_builder *b, const arrays *known, uint32_t param, ir_kind kind,
                       uint32_t axis) {
    if (axis == 0 && !known->any_step)
        return ir_int(b, IR_I64, known->kernel->params[param].element->size / ir_kind_size(kind));
    return ir_with_int(b, IR_SHR, ir_launch_input(b, IR_INPUT_STRIDE, param, axis),
                       __builtin_ctz(ir_kind_size(kind)));
}

/* An index as an i64, less the constant that it adds to `constant`, if that is not null. */
static ir_node *widened(ir_builder *b, ir_node *index, int64_t *constant) {
    if (index->op == IR_PROVEN || (index->op == IR_CONVERT && index->no_wrap))
        return widened(b, index->operands[0], constant);
    if (index->op != IR_ADD || !index->no_wrap || !ir_is_const(index->operands[1]))
        return ir_convert(b, IR_I64, index);
    ir_node *rest = widened(b, index->operands[0], constant);
    const int64_t addend = ir_const_int(index->operands[1]);
    if (!constant)
        return ir_exact(b, IR_ADD, rest, ir_int(b, IR_I64, addend));
    *constant += addend;
    return rest;
}

static ir_node *add_terms(ir_builder *b, ir_node *address, ir_node **terms) {
    for (;;) {
        ir_node **next = NULL;
        for (uint32_t axis = IR_AXES; axis-- > 0;)
            if (terms[axis] && (!next || terms[axis]->region->depth < (*next)->region->depth))
                next = &terms[axis];
        if (!next)
            return address;
        address = ir_binary(b, IR_OFFSET, address, *next);
        *next = NULL;
    }
}

ir_node *arrays_element(ir_builder *b, const arrays *known, uint32_t param, ir_kind kind,
                        ir_node *const *subscripts, uint32_t rank) {
    const ir_param *array = &known->kernel->params[param];
    const bool source = array->role == IR_ROLE_IN || array->role == IR_ROLE_GATHER;
    const ir_type pointer = {(uint8_t)kind, 1, source ? IR_SOURCE : IR_DESTINATION};
    ir_node *terms[IR_AXES] = {0};
    int64_t columns = 0;
    /* The rows of a tile are stored once each, at distances that all tiles share. */
    int64_t rows = 0;
    int64_t *const constants[IR_AXES] = {&columns, source || known->machine->device ? NULL : &rows};
    for (uint32_t axis = 0; axis < rank; axis++)
        if (subscripts[axis])
            terms[axis] = ir_exact(b, IR_MUL, widened(b, subscripts[axis], constants[axis]),
                                   arrays_stride(b, known, param, kind, axis));
    ir_node *address = add_terms(b, ir_input_of(b, pointer, IR_INPUT_DATA, param, 0), terms);
    if (rows)
        address = ir_binary(
            b, IR_OFFSET, address,
            ir_exact(b, IR_MUL, arrays_stride(b, known, param, kind, 1), ir_int(b, IR_I64, rows)));
    return arrays_offset(b, address, columns * (array->element->size / ir_kind_size(kind)));
}

static ir_node *field_address(ir_rewriter *r, const ir_node *access, uint32_t index,
                              uint32_t rank) {
    const arrays *known = r->state;
    const ir_field *field = &known->kernel->params[access->detail.param].element->fields[index];
    ir_node *element = arrays_element(r->b, known, access->detail.param, field->kind,
                                      ir_mapped_list(r, access->operands, rank), rank);
    return arrays_offset(r->b, element, field->offset / ir_kind_size(field->kind));
}

static bool load(ir_rewriter *r, const ir_node *node, ir_node *address) {
    return ir_map(r, node, ir_make(r->b, IR_LOAD, node->type, IR_NO_DETAIL, IR_LIST(address)));
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    switch (node->op) {
    case IR_PROVEN:
        return ir_map(r, node, ir_mapped(r, node->operands[0]));
    case IR_READ:
        return load(r, node, field_address(r, node, node->detail.index, node->operand_count));
    case IR_LOOKUP:
        return load(r, node,
                    ir_binary(r->b, IR_OFFSET, arrays_table(r->b, node->detail.table),
                              ir_mapped(r, node->operands[0])));
    case IR_WRITE_AT:
        for (uint32_t i = IR_AXES; i < node->operand_count; i++)
            ir_make(r->b, IR_STORE, node->type, IR_NO_DETAIL,
                    IR_LIST(field_address(r, node, i - IR_AXES, IR_AXES),
                            ir_mapped(r, node->operands[i])));
        return true;
    default:
        return false;
    }
}

ir_function *pass_address(const ir_function *source, const arrays *known) {
    return ir_rewrite(source, visit, (void *)known);
}
