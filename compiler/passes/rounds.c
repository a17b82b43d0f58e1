/* Takes the iterations of innermost loops several at a time. Their loads can then be joined, and
 * the independent work of one overlaps the others'. The order of all arithmetic stays as it was. */
#include "ir/rewrite.h"
#include "passes/device.h"

#include <stddef.h>

bool rounds_can_take(const ir_node *loop) {
    return loop->op == IR_FOR && loop->detail.index == 1 &&
           loop->operands[0]->type.kind == IR_I32 && ir_exit_count(loop) == 0 &&
           !ir_contains(ir_body(loop), ir_is_loop);
}

/* A loop from `start` to `stop` with `length` copies of the body. The driver is not to
 * unroll it further: that gains little, and can crash the compiler of CUDA 13.0. */
static ir_node *run_rounds(ir_rewriter *r, const ir_node *loop, ir_node *start, ir_node *stop,
                           uint32_t length, ir_node **carried) {
    ir_builder *b = r->b;
    const ir_region *body = ir_body(loop);
    ir_open_for(b, start, stop, length, carried, body->yield_count)->detail.param = 1;
    ir_node *counter = b->region->arguments[0];
    carried = b->region->arguments + 1;
    for (uint32_t i = 0; i < length; i++) {
        ir_map(r, body->arguments[0], ir_exact(b, IR_ADD, counter, ir_int(b, IR_I32, i)));
        ir_map_list(r, body->arguments + 1, carried, body->yield_count);
        carried = ir_rewrite_region(r, body);
    }
    return ir_close(b, carried, body->yield_count);
}

/* What is left over goes in rounds of half the length, and so on. */
static bool visit(ir_rewriter *r, const ir_node *node) {
    if (!rounds_can_take(node))
        return false;
    ir_builder *b = r->b;
    ir_node **operands = ir_mapped_list(r, node->operands, node->operand_count);
    ir_node *trips =
        ir_binary(b, IR_SUB, ir_binary(b, IR_MAX, operands[0], operands[1]), operands[0]);
    ir_node *start = operands[0];
    ir_node **carried = operands + 2;
    for (uint32_t length = *(const uint32_t *)r->state;; length /= 2) {
        ir_node *stop =
            ir_binary(b, IR_ADD, operands[0], ir_with_int(b, IR_AND, trips, -(int64_t)length));
        carried = run_rounds(r, node, start, stop, length, carried)->control->results;
        start = stop;
        if (length == 1)
            break;
    }
    ir_map_list(r, node->control->results, carried, node->control->result_count);
    return true;
}

ir_function *pass_rounds(const ir_function *source, uint32_t length) {
    return ir_rewrite(source, visit, &length);
}
