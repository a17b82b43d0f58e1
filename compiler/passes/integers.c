/* A subscript or an integer that is a position plus a constant need not pass through a float. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/passes.h"

#include <math.h>
#include <stddef.h>

enum { LARGEST_OFFSET = 1 << 16, LONGEST_CHAIN = 8 };

/* The i32 position of which `value` is INDEXOF plus whole constants, or null. */
static const ir_node *position_within(const ir_node *value, int64_t *offset) {
    for (uint32_t i = 0; i < LONGEST_CHAIN && (value->op == IR_ADD || value->op == IR_SUB); i++) {
        if (!ir_is_const(value->operands[1]))
            return NULL;
        const double constant = ir_const_real(value->operands[1]);
        if (constant != floor(constant) || fabs(constant) > LARGEST_OFFSET)
            return NULL;
        *offset += (int64_t)(value->op == IR_ADD ? constant : -constant);
        value = value->operands[0];
    }
    return value->op == IR_INDEXOF ? value->operands[0] : NULL;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if ((node->op != IR_FLOAT_INDEX && node->op != IR_CONVERT) || node->type.kind != IR_I32 ||
        node->operands[0]->type.kind != IR_F32)
        return false;
    int64_t offset = 0;
    const ir_node *position = position_within(node->operands[0], &offset);
    return position && ir_map(r, node, ir_with_int(r->b, IR_ADD, ir_mapped(r, position), offset));
}

ir_function *pass_integers(const ir_function *source) {
    return ir_rewrite(source, visit, NULL);
}
