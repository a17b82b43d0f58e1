/* The SPU's pointers have 32 bits and reach only its local store. */
#include "ir/rewrite.h"
#include "passes/spu.h"

#include <stddef.h>

static bool is_remote(const bool *remote, const ir_node *address) {
    while (address->op == IR_OFFSET)
        address = address->operands[0];
    return address->op == IR_INPUT && address->detail.kind == IR_INPUT_DATA &&
           remote[address->detail.param];
}

static ir_node *offset(ir_rewriter *r, const ir_node *node) {
    ir_builder *b = r->b;
    ir_node *count = ir_convert(b, IR_I64, ir_mapped(r, node->operands[1]));
    return ir_exact(b, IR_ADD, ir_mapped(r, node->operands[0]),
                    ir_exact(b, IR_MUL, count, ir_int(b, IR_I64, ir_kind_size(node->type.kind))));
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    const bool *remote = r->state;
    if (node->op == IR_PREFETCH)
        return true;
    if (node->op == IR_INPUT && is_remote(remote, node))
        return ir_map(r, node,
                      ir_input_of(r->b, ir_scalar(IR_I64), IR_INPUT_DATA, node->detail.param, 0));
    if (node->operand_count == 0 || !is_remote(remote, node->operands[0]))
        return false;
    if (node->op == IR_OFFSET)
        return ir_map(r, node, offset(r, node));
    const ir_detail stored = {.kind = node->operands[0]->type.kind};
    const bool stores = node->op == IR_STORE || node->op == IR_STORE_PACKED;
    ir_node *access =
        ir_make(r->b, stores ? IR_SEND : IR_CACHED, node->type, stored,
                ir_mapped_list(r, node->operands, node->operand_count), node->operand_count);
    return stores || ir_map(r, node, access);
}

ir_function *pass_remote(const ir_function *source, const bool *remote) {
    return ir_rewrite(source, visit, (void *)remote);
}
