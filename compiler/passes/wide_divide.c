/* No instruction set divides integer vectors. Where all lanes have one divisor, a multiplication by
 * its reciprocal gives the quotient or one less, and the remainder tells which. */
#include "passes/wide.h"

static wide unsigned_division(vectorizer *v, ir_op op, wide x, ir_node *divisor) {
    ir_builder *b = v->b;
    const ir_kind kind = divisor->type.kind;
    const wide by = wide_uniform(divisor);
    const wide reciprocal = wide_uniform(ir_binary(b, IR_DIV, ir_int(b, kind, -1), divisor));
    const wide guess = wide_binary(v, IR_MULHI, x, reciprocal);
    const wide rest = wide_binary(v, IR_SUB, x, wide_binary(v, IR_MUL, guess, by));
    if (op == IR_REM)
        return wide_binary(v, IR_MIN, rest, wide_binary(v, IR_SUB, rest, by));
    /* Nothing is above 0 - 1, so a division by zero gives the guess, which is zero. */
    const wide low = wide_binary(v, IR_LT, wide_uniform(ir_with_int(b, IR_SUB, divisor, 1)), rest);
    return wide_select(v, low, wide_binary(v, IR_ADD, guess, wide_uniform(ir_int(b, kind, 1))),
                       guess);
}

bool wide_divides_by_one(const ir_node *node, const wide *operands) {
    if ((node->op != IR_DIV && node->op != IR_REM) || !ir_is_integer(node->type.kind) ||
        !wide_is_uniform(operands[1]) || wide_is_uniform(operands[0]))
        return false;
    /* The C compiler does as well with a constant, but only in 32-bit lanes. */
    return !ir_is_const(operands[1].base) || ir_kind_size(node->type.kind) == 8;
}

wide wide_divide(vectorizer *v, ir_op op, wide x, ir_node *divisor) {
    ir_builder *b = v->b;
    const ir_kind kind = divisor->type.kind;
    if (!ir_is_signed(kind))
        return unsigned_division(v, op, x, divisor);
    const ir_kind as_unsigned = kind == IR_I32 ? IR_U32 : IR_U64;
    const wide size = wide_apply(v, &(ir_node){.op = IR_ABS, .type = divisor->type}, &x, 1);
    const wide result =
        wide_convert(v, kind,
                     unsigned_division(v, op, wide_convert(v, as_unsigned, size),
                                       ir_convert(b, as_unsigned, ir_unary(b, IR_ABS, divisor))));
    const wide zero = wide_uniform(ir_int(b, kind, 0));
    const wide sign = op == IR_DIV ? wide_binary(v, IR_XOR, x, wide_uniform(divisor)) : x;
    return wide_select(v, wide_binary(v, IR_LT, sign, zero), wide_binary(v, IR_SUB, zero, result),
                       result);
}
