/* Addresses stay inside their arrays, and only the distances from them may lead outside. */
#include "passes/ahead.h"

#include <stddef.h>

enum {
    LINE_BYTES = 64,
    MOST_LINES = 8,
    LARGEST_PLANE = 384 << 10,
    LARGE_OUTPUT = 8 << 20,
    TILES_AHEAD = 2
};

void ahead_prefetch(ir_builder *b, ir_node *address, ir_node *bytes) {
    ir_make(b, IR_PREFETCH, ir_scalar(IR_VOID), IR_NO_DETAIL, IR_LIST(address, bytes));
}

static void prefetch_elements(ir_builder *b, const arrays *known, uint32_t param,
                              ir_node *const *subscripts, uint32_t rank, ir_node *bytes,
                              uint32_t count) {
    const ir_element *element = known->kernel->params[param].element;
    ir_node *address = arrays_element(b, known, param, element->fields[0].kind, subscripts, rank);
    for (uint32_t line = 0; line < MOST_LINES && line * LINE_BYTES < count * element->size; line++)
        ahead_prefetch(b, address, ir_with_int(b, IR_ADD, bytes, (int64_t)line * LINE_BYTES));
}

void ahead_in_next_plane(ir_builder *b, const arrays *known, const ir_node *read,
                         ir_node *const *subscripts, ir_node *first, uint32_t count) {
    const uint32_t param = read->detail.param;
    ir_node *plane = ir_launch_input(b, IR_INPUT_STRIDE, param, 2);
    ir_node *is_small = ir_with_int(b, IR_LE, plane, LARGEST_PLANE);
    ir_node *zero = ir_int(b, IR_I64, 0);
    ir_node *size = ir_int(b, IR_I64, known->kernel->params[param].element->size);
    ir_node *bytes = ir_exact(b, IR_ADD, ir_select(b, is_small, plane, zero),
                              ir_exact(b, IR_MUL, first, ir_select(b, is_small, size, zero)));
    ir_node *const start[IR_AXES] = {NULL, NULL, subscripts[2],
                                     read->operand_count > 3 ? subscripts[3] : NULL};
    prefetch_elements(b, known, param, start, read->operand_count, bytes, count);
}

static ir_node *is_large(ir_builder *b, const ir_param *output) {
    ir_node *count = ir_int(b, IR_I64, 1);
    for (uint32_t axis = 0; axis < IR_AXES; axis++)
        count = ir_exact(b, IR_MUL, count, ir_launch_input(b, IR_INPUT_DOMAIN, 0, axis));
    return ir_binary(b, IR_LE, ir_int(b, IR_I64, LARGE_OUTPUT / output->element->size), count);
}

void ahead_below(ir_builder *b, const arrays *known, ir_node *const *position, uint32_t columns,
                 uint32_t rows) {
    for (uint32_t param = 0; param < known->kernel->param_count; param++) {
        const ir_param *output = &known->kernel->params[param];
        if (output->role != IR_ROLE_OUT && output->role != IR_ROLE_INOUT)
            continue;
        ir_open_if(b, is_large(b, output))->detail.kind = IR_FENCE;
        ir_node *row = ir_launch_input(b, IR_INPUT_STRIDE, param, 1);
        for (uint32_t i = TILES_AHEAD * rows; i < (TILES_AHEAD + 1) * rows; i++)
            prefetch_elements(b, known, param, position, IR_AXES,
                              ir_exact(b, IR_MUL, row, ir_int(b, IR_I64, i)), columns);
        ir_close(b, NULL, 0);
    }
}

static bool reads_at_counter(const ir_node *node) {
    if (node->op != IR_READ || node->operand_count != 1 || node->detail.index > 0)
        return false;
    const ir_node *x = node->operands[0];
    return (x->op == IR_PROVEN ? x->operands[0] : x) == node->region->arguments[0];
}

void ahead_along_loop(ir_builder *b, const arrays *known, const ir_node *loop, ir_node *start,
                      uint32_t count) {
    IR_EACH (node, ir_body(loop)) {
        if (!reads_at_counter(node))
            continue;
        const uint32_t param = node->detail.param;
        ir_node *size = ir_int(b, IR_I64, known->kernel->params[param].element->size);
        ir_node *bytes = ir_with_int(b, IR_ADD, ir_exact(b, IR_MUL, start, size), AHEAD_IN_ROW);
        prefetch_elements(b, known, param, (ir_node *[]){NULL}, 1, bytes, count);
    }
}
