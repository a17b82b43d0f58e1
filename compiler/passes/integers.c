/* A subscript or an integer that is a position plus small whole numbers need not pass through a
 * float. */
#include "ir/arith.h"
#include "ir/rewrite.h"
#include "passes/bounds.h"
#include "passes/passes.h"

#include <math.h>
#include <stddef.h>

enum { LARGEST_EXACT_FLOAT = 1 << 24, MOST_TERMS = 8 };

/* What a sum may still take: terms, positions among them, and the size of the others. */
typedef struct allowance {
    int32_t terms;
    int32_t positions;
    double size;
} allowance;

/* The f32 as an i32, or null. */
static ir_node *as_integer(ir_rewriter *r, const ir_node *value, allowance *left) {
    if (--left->terms < 0)
        return NULL;
    if (value->op == IR_ADD || value->op == IR_SUB) {
        ir_node *x = as_integer(r, value->operands[0], left);
        ir_node *y = x ? as_integer(r, value->operands[1], left) : NULL;
        return y ? ir_binary(r->b, value->op, x, y) : NULL;
    }
    if (value->op == IR_INDEXOF)
        return --left->positions < 0 ? NULL : ir_mapped(r, value->operands[0]);
    if (ir_is_const(value)) {
        const double constant = ir_const_real(value);
        left->size -= fabs(constant);
        return constant == floor(constant) && left->size >= 0
                   ? ir_int(r->b, IR_I32, (int64_t)constant)
                   : NULL;
    }
    if (value->op != IR_CONVERT || value->operands[0]->type.kind != IR_I32)
        return NULL;
    const bounds known = bounds_of(r->state, value->operands[0]);
    left->size -= fmax(-(double)known.lo, (double)known.hi);
    return left->size >= 0 ? ir_mapped(r, value->operands[0]) : NULL;
}

static bool visit(ir_rewriter *r, const ir_node *node) {
    if ((node->op != IR_FLOAT_INDEX && node->op != IR_CONVERT) || node->type.kind != IR_I32 ||
        node->operands[0]->type.kind != IR_F32)
        return false;
    ir_node *integer =
        as_integer(r, node->operands[0], &(allowance){2 * MOST_TERMS, 1, LARGEST_EXACT_FLOAT});
    return integer && ir_map(r, node, integer);
}

ir_function *pass_integers(const ir_function *source) {
    arena memory = {0};
    ir_function *result = ir_rewrite(source, visit, bounds_analyse(source, NULL, &memory));
    arena_release(&memory);
    return result;
}
