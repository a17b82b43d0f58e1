/* Contraction. It runs before the code is split, so that interior and border give the same bits. */
#include "ir/rewrite.h"
#include "passes/depend.h"
#include "passes/passes.h"

static bool visit(ir_rewriter *r, const ir_node *node) {
    const depend_set *sets = r->state;
    if ((node->op != IR_ADD && node->op != IR_SUB) || !ir_is_real(node->type.kind))
        return false;
    /* The host works out these values too, to tell where checks are needed, and must agree. */
    if (depend_on_launch_only(sets[node->id]))
        return false;
    const uint32_t side = node->operands[1]->op == IR_MUL ? 1 : 0;
    const ir_node *product = node->operands[side];
    if (product->op != IR_MUL)
        return false;
    ir_node **factors = ir_mapped_list(r, product->operands, 2);
    ir_node *term = ir_mapped(r, node->operands[1 - side]);
    if (node->op == IR_SUB && side == 0)
        term = ir_unary(r->b, IR_NEG, term);
    else if (node->op == IR_SUB)
        factors[1] = ir_unary(r->b, IR_NEG, factors[1]);
    return ir_map(
        r, node,
        ir_make(r->b, IR_FMA, node->type, IR_NO_DETAIL, IR_LIST(factors[0], factors[1], term)));
}

ir_function *pass_contract(const ir_function *source) {
    arena memory = {0};
    ir_function *result = ir_rewrite(source, visit, depend_analyse(source, &memory));
    arena_release(&memory);
    return result;
}
