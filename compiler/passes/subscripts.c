/* Writes each subscript as its terms, in one order, and then its constant. The instances of a tile
 * and the iterations of a round then share a read of x + 1 + k with one of x + (k + 1). */
#include "passes/device.h"
#include "passes/sum.h"

#include <stddef.h>

/* A subscript is inside its array, so this far from it nothing wraps, in an entry that is near. */
enum { FARTHEST = 1 << 16 };

static bool visit(ir_rewriter *r, const ir_node *node) {
    if (node->op != IR_READ || !node->operand_count || node->operands[0]->type.kind != IR_I32)
        return false;
    ir_node *at[IR_AXES];
    for (uint32_t axis = 0; axis < node->operand_count; axis++) {
        const sum parts = sum_of(node->operands[axis], FARTHEST, SUM_WRAPPING);
        at[axis] = parts.count < 2 ? ir_mapped(r, node->operands[axis])
                                   : ir_exact(r->b, IR_ADD, sum_build_terms(r, &parts, IR_I32),
                                              ir_int(r->b, IR_I32, parts.constant));
    }
    return ir_map(r, node,
                  ir_make(r->b, IR_READ, node->type, node->detail, at, node->operand_count));
}

ir_function *pass_subscripts(const ir_function *source) {
    return ir_rewrite(source, visit, NULL);
}
