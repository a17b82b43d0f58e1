/* Constant folding and algebraic identities. Each rule holds for every operand, signed zeros and
 * NaN included, so all of them apply under -strict. */
#include "ir/simplify.h"

#include "ir/arith.h"

#include <math.h>
#include <stdlib.h>

static bool is_int(const ir_node *node, int64_t value) {
    return ir_is_const(node) && node->detail.bits == ir_bits_of_int(node->type.kind, value);
}

static ir_node *fold_constants(ir_builder *b, const ir_node *model) {
    uint64_t bits[3] = {0};
    for (uint32_t i = 0; i < model->operand_count; i++) {
        if (!ir_is_const(model->operands[i]))
            return NULL;
        bits[i] = model->operands[i]->detail.bits;
    }
    /* The hardware's estimate differs from the reference's, and must not depend on folding. */
    if (model->op == IR_RSQRT_ESTIMATE)
        return NULL;
    return ir_const(b, model->type, ir_evaluate(model, bits));
}

static bool commutes(const ir_node *node) {
    switch (node->op) {
    case IR_ADD:
    case IR_MUL:
    case IR_AND:
    case IR_OR:
    case IR_XOR:
    case IR_EQ:
    case IR_NE:
        return true;
    case IR_MIN:
    case IR_MAX:
        return !ir_is_real(node->type.kind);
    default:
        return false;
    }
}

static ir_node *like(ir_builder *b, const ir_node *model, ir_op op, ir_node *x, ir_node *y) {
    ir_node copy = *model;
    copy.op = (uint8_t)op;
    copy.operands = (ir_node *[]){x, y};
    return ir_emit(b, &copy);
}

/* (x + c) + d is x + (c + d), which lets the rows of a tile share their neighbours' loads. */
static ir_node *add_constant(ir_builder *b, const ir_node *model) {
    const ir_node *x = model->operands[0];
    const ir_node *y = model->operands[1];
    const ir_kind kind = model->type.kind;
    const bool chained = x->op == IR_ADD && ir_is_const(x->operands[1]);
    if (model->op == IR_ADD && !chained)
        return NULL;
    const int64_t first = chained ? ir_const_int(x->operands[1]) : 0;
    int64_t sum = 0;
    const bool overflow = model->op == IR_ADD
                              ? __builtin_add_overflow(first, ir_const_int(y), &sum)
                              : __builtin_sub_overflow(first, ir_const_int(y), &sum);
    ir_node *constant = ir_const(b, model->type, ir_bits_of_int(kind, sum));
    ir_node copy = *model;
    copy.no_wrap =
        model->no_wrap && (!chained || x->no_wrap) && !overflow && ir_const_int(constant) == sum;
    return like(b, &copy, IR_ADD, chained ? x->operands[0] : model->operands[0], constant);
}

static ir_node *integer_with_constant(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    ir_node *y = model->operands[1];
    switch (model->op) {
    case IR_ADD:
    case IR_SUB:
        return is_int(y, 0) ? x : add_constant(b, model);
    case IR_MUL:
    case IR_DIV:
        return is_int(y, 0) ? y : is_int(y, 1) ? x : NULL;
    case IR_AND:
        return is_int(y, 0) ? y : is_int(y, -1) ? x : NULL;
    case IR_OR:
        return is_int(y, -1) ? y : is_int(y, 0) ? x : NULL;
    case IR_XOR:
        return is_int(y, 0) ? x : is_int(y, -1) ? ir_unary(b, IR_NOT, x) : NULL;
    case IR_SHL:
    case IR_SHR: {
        const uint64_t count = y->detail.bits % (UINT64_C(8) * ir_kind_size(y->type.kind));
        if (count == 0)
            return x;
        return count == y->detail.bits ? NULL
                                       : like(b, model, model->op, x, ir_const(b, y->type, count));
    }
    default:
        return NULL;
    }
}

static ir_node *real_with_constant(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    const double y = ir_const_real(model->operands[1]);
    if ((model->op == IR_MUL || model->op == IR_DIV) && y == 1)
        return x;
    if (y == 0 && model->op == (signbit(y) ? IR_ADD : IR_SUB))
        return x;
    int exponent = 0;
    if (model->op == IR_DIV && fabs(frexp(y, &exponent)) == 0.5 && abs(exponent) < 126)
        return like(b, model, IR_MUL, x,
                    ir_const(b, model->type, ir_bits_of_real(model->type.kind, 1 / y)));
    return NULL;
}

static ir_node *same_operands(ir_builder *b, const ir_node *model) {
    switch (model->op) {
    case IR_AND:
    case IR_OR:
    case IR_MIN:
    case IR_MAX:
        return model->operands[0];
    case IR_SUB:
    case IR_XOR:
    case IR_NE:
    case IR_LT:
        return ir_const(b, model->type, 0);
    case IR_EQ:
    case IR_LE:
        return ir_const(b, model->type, 1);
    default:
        return NULL;
    }
}

/* A bool that was turned into a number and is compared with a constant is that bool again. */
static ir_node *compare_choice(ir_builder *b, const ir_node *model) {
    const ir_node *choice = model->operands[0];
    if (choice->op != IR_SELECT || !ir_is_const(choice->operands[1]) ||
        !ir_is_const(choice->operands[2]))
        return NULL;
    return ir_select(b, choice->operands[0],
                     ir_binary(b, model->op, choice->operands[1], model->operands[1]),
                     ir_binary(b, model->op, choice->operands[2], model->operands[1]));
}

static ir_node *binary(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    ir_node *y = model->operands[1];
    const bool real = ir_is_real(x->type.kind);
    if (ir_is_const(x) && commutes(model))
        return like(b, model, model->op, y, x);
    if (real && (model->op == IR_MIN || model->op == IR_MAX) && ir_is_const(x) &&
        isnan(ir_const_real(x)))
        return y;
    if (!real && !ir_is_signed(x->type.kind) && model->op == (is_int(x, 0) ? IR_LE : IR_LT) &&
        (is_int(x, 0) || is_int(y, 0)))
        return ir_const(b, model->type, model->op == IR_LE);
    if (x == y && !real)
        return same_operands(b, model);
    if ((model->op == IR_AND || model->op == IR_OR) && x->op == model->op && x->operands[1] == y)
        return x;
    if (!ir_is_const(y))
        return NULL;
    if (model->op >= IR_EQ && model->op <= IR_LE)
        return compare_choice(b, model);
    return real ? real_with_constant(b, model) : integer_with_constant(b, model);
}

static ir_node *negation(ir_builder *b, const ir_node *x) {
    if (x->op == IR_NOT)
        return x->operands[0];
    /* SIMD compares have no cheap inverses, and masks fold the negation into their uses. */
    if (x->type.lanes > 1 || x->op < IR_EQ || x->op > IR_LE)
        return NULL;
    if (x->op == IR_EQ || x->op == IR_NE)
        return ir_binary(b, x->op == IR_EQ ? IR_NE : IR_EQ, x->operands[0], x->operands[1]);
    if (ir_is_real(x->operands[0]->type.kind))
        return NULL;
    return ir_binary(b, x->op == IR_LT ? IR_LE : IR_LT, x->operands[1], x->operands[0]);
}

/* A choice between the two sides of a `<`. */
static ir_node *extreme(ir_builder *b, const ir_node *less, ir_node *x, ir_node *y) {
    const bool real = ir_is_real(x->type.kind);
    if (less->operands[0] == x && less->operands[1] == y)
        return ir_binary(b, real ? IR_LESSER : IR_MIN, x, y);
    if (less->operands[0] == y && less->operands[1] == x)
        return ir_binary(b, real ? IR_GREATER : IR_MAX, x, y);
    return NULL;
}

static ir_node *selection(ir_builder *b, const ir_node *model) {
    ir_node *condition = model->operands[0];
    ir_node *x = model->operands[1];
    ir_node *y = model->operands[2];
    if (ir_is_const(condition) || x == y)
        return is_int(condition, 0) ? y : x;
    if (condition->op == IR_NOT)
        return ir_select(b, condition->operands[0], y, x);
    if (x->op == IR_SELECT && x->operands[0] == condition)
        return ir_select(b, condition, x->operands[1], y);
    if (y->op == IR_SELECT && y->operands[0] == condition)
        return ir_select(b, condition, x, y->operands[2]);
    if (!ir_same_type(condition->type, model->type))
        return condition->op == IR_LT ? extreme(b, condition, x, y) : NULL;
    if (x == condition || is_int(x, 1))
        return ir_binary(b, IR_OR, condition, y);
    if (y == condition || is_int(y, 0))
        return ir_binary(b, IR_AND, condition, x);
    if (is_int(x, 0))
        return ir_binary(b, IR_AND, ir_unary(b, IR_NOT, condition), y);
    return is_int(y, 1) ? ir_binary(b, IR_OR, ir_unary(b, IR_NOT, condition), x) : NULL;
}

static bool has_clear_sign(const ir_node *x) {
    if ((x->op != IR_SHR && x->op != IR_AND) || !ir_is_const(x->operands[1]))
        return false;
    return x->op == IR_SHR || x->operands[1]->detail.bits <= INT32_MAX;
}

static ir_node *conversion(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    const ir_kind to = model->type.kind;
    if (x->type.kind == to)
        return x;
    if (x->op == IR_INDEXOF && ir_is_integer(to))
        return ir_convert(b, to, x->operands[0]);
    /* SSE2 and AVX2 convert only signed integers in one step. */
    if (x->type.kind == IR_U32 && ir_is_real(to) && has_clear_sign(x))
        return ir_convert(b, to, ir_convert(b, IR_I32, x));
    /* A round trip through a type of the same family that is no narrower loses nothing. */
    const bool same_family = ir_is_real(x->type.kind) == ir_is_real(to);
    if (x->op == IR_CONVERT && x->operands[0]->type.kind == to && same_family &&
        ir_kind_size(x->type.kind) >= ir_kind_size(to))
        return x->operands[0];
    return NULL;
}

static ir_node *arithmetic(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    switch (model->op) {
    case IR_NOT:
        return negation(b, x);
    case IR_SELDOM:
        return x->type.lanes > 1 ? x : NULL;
    case IR_NEG:
        return x->op == IR_NEG ? x->operands[0] : NULL;
    case IR_SELECT:
        return selection(b, model);
    case IR_CONVERT:
    case IR_FLOAT_INDEX:
        return conversion(b, model);
    case IR_BITCAST:
        return x->op == IR_BITCAST ? ir_bitcast(b, model->type.kind, x->operands[0]) : NULL;
    case IR_INSIDE:
    case IR_BOUNDARY:
        return NULL;
    default:
        return model->operand_count == 2 ? binary(b, model) : NULL;
    }
}

/* The rules for other operations, whose first operand is a constant. */
static ir_node *of_constant(ir_builder *b, const ir_node *model) {
    ir_node *x = model->operands[0];
    const uint64_t bits = x->detail.bits;
    switch (model->op) {
    case IR_SPLAT:
    case IR_EXTRACT:
    case IR_ANY:
        return ir_const(b, model->type, bits);
    case IR_LOOKUP:
        return bits < model->detail.table->length
                   ? ir_const(b, model->type, model->detail.table->bits[bits])
                   : NULL;
    case IR_SUBSCRIPT: {
        ir_node *limit = model->operands[1];
        const bool is_inside = ir_is_const(limit) && is_int(ir_binary(b, IR_INSIDE, x, limit), 1);
        return is_inside ? ir_convert(b, IR_I32, x) : NULL;
    }
    case IR_ASSERT:
        return bits ? x : NULL;
    case IR_EXIT:
    case IR_FAIL:
        return bits ? NULL : x;
    default:
        return NULL;
    }
}

ir_node *ir_simplify(ir_builder *b, const ir_node *model) {
    if (model->operand_count == 0)
        return NULL;
    if (ir_class_of(model) == IR_CLASS_ARITHMETIC) {
        ir_node *constant = fold_constants(b, model);
        return constant ? constant : arithmetic(b, model);
    }
    if (model->op == IR_OFFSET && is_int(model->operands[1], 0))
        return model->operands[0];
    return ir_is_const(model->operands[0]) ? of_constant(b, model) : NULL;
}
