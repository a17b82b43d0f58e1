/* The meaning of each arithmetic operation, for all operands. */
#include "ir/arith.h"

#include <math.h>
#include <string.h>

static uint32_t width_of(ir_kind kind) {
    return kind == IR_BOOL ? 1 : 8 * ir_kind_size(kind);
}

static uint64_t wrap(ir_kind kind, uint64_t bits) {
    return bits & (UINT64_MAX >> (64 - width_of(kind)));
}

static uint64_t bits_of_float(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

uint64_t ir_bits_of_real(ir_kind kind, double value) {
    if (kind == IR_F32)
        return bits_of_float((float)value);
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

double ir_real_of_bits(ir_kind kind, uint64_t bits) {
    if (kind == IR_F32) {
        const uint32_t low = (uint32_t)bits;
        float narrow = 0;
        memcpy(&narrow, &low, sizeof narrow);
        return narrow;
    }
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

uint64_t ir_bits_of_int(ir_kind kind, int64_t value) {
    if (kind == IR_F32) /* not through double, which would round twice */
        return bits_of_float((float)value);
    return kind == IR_F64 ? ir_bits_of_real(kind, (double)value) : wrap(kind, (uint64_t)value);
}

int64_t ir_int_of_bits(ir_kind kind, uint64_t bits) {
    if (kind == IR_H16)
        return (int16_t)(uint16_t)bits;
    return kind == IR_I32 ? (int32_t)(uint32_t)bits : (int64_t)bits;
}

static uint64_t saturate(ir_kind kind, double value) {
    const uint32_t digits = width_of(kind) - (ir_is_signed(kind) ? 1 : 0);
    const uint64_t largest = UINT64_MAX >> (64 - digits);
    const double limit = ldexp(1, (int)digits);
    if (isnan(value))
        return 0;
    if (value >= limit)
        return largest;
    if (!ir_is_signed(kind))
        return value <= 0 ? 0 : (uint64_t)value;
    return wrap(kind, value <= -limit ? ~largest : (uint64_t)(int64_t)value);
}

static uint64_t convert(ir_kind to, ir_kind from, uint64_t bits) {
    if (ir_is_real(from)) {
        const double value = ir_real_of_bits(from, bits);
        return ir_is_real(to) ? ir_bits_of_real(to, value) : saturate(to, value);
    }
    if (from == IR_U64 && ir_is_real(to))
        return to == IR_F32 ? bits_of_float((float)bits) : ir_bits_of_real(to, (double)bits);
    return ir_bits_of_int(to, ir_int_of_bits(from, bits));
}

static bool less(ir_kind kind, uint64_t a, uint64_t b) {
    if (ir_is_real(kind))
        return ir_real_of_bits(kind, a) < ir_real_of_bits(kind, b);
    return ir_is_signed(kind) ? ir_int_of_bits(kind, a) < ir_int_of_bits(kind, b) : a < b;
}

static bool equal(ir_kind kind, uint64_t a, uint64_t b) {
    return ir_is_real(kind) ? ir_real_of_bits(kind, a) == ir_real_of_bits(kind, b) : a == b;
}

/* As in AVX-512, an infinite exponent overrides a NaN. */
static double scaled(double a, double exponent) {
    if (!isfinite(exponent))
        return isnan(a) ? exp2(exponent) : a * exp2(exponent);
    return ldexp(a, (int)fmax(-4096, fmin(floor(exponent), 4096)));
}

/* Double has enough digits that rounding these results again to float changes nothing. */
static double rounded_once(ir_op op, double a, double b) {
    switch (op) {
    case IR_SQRT:
        return sqrt(a);
    case IR_FLOOR:
        return floor(a);
    case IR_CEIL:
        return ceil(a);
    case IR_TRUNC:
        return trunc(a);
    case IR_RINT:
        return rint(a);
    case IR_RSQRT_ESTIMATE:
        return 1 / sqrt(a);
    case IR_SCALE:
        return scaled(a, b);
    case IR_ADD:
        return a + b;
    case IR_SUB:
        return a - b;
    case IR_MUL:
        return a * b;
    default:
        return a / b;
    }
}

static uint64_t evaluate_real(const ir_node *node, const uint64_t *operands) {
    const ir_kind kind = node->type.kind;
    const uint64_t sign = UINT64_C(1) << (width_of(kind) - 1);
    if (node->op == IR_NEG || node->op == IR_ABS)
        return node->op == IR_NEG ? operands[0] ^ sign : operands[0] & ~sign;
    const double a = ir_real_of_bits(kind, operands[0]);
    const double b = node->operand_count > 1 ? ir_real_of_bits(kind, operands[1]) : 0;
    if (node->op != IR_FMA)
        return ir_bits_of_real(kind, rounded_once(node->op, a, b));
    const double c = ir_real_of_bits(kind, operands[2]);
    return ir_bits_of_real(kind,
                           kind == IR_F32 ? fmaf((float)a, (float)b, (float)c) : fma(a, b, c));
}

static uint64_t divide(ir_op op, ir_kind kind, uint64_t a, uint64_t b) {
    if (b == 0)
        return op == IR_DIV ? 0 : a;
    if (!ir_is_signed(kind))
        return op == IR_DIV ? a / b : a % b;
    const int64_t x = ir_int_of_bits(kind, a);
    const int64_t y = ir_int_of_bits(kind, b);
    if (y == -1)
        return op == IR_DIV ? 0 - a : 0;
    return (uint64_t)(op == IR_DIV ? x / y : x % y);
}

static uint64_t multiply_high(ir_kind kind, uint64_t a, uint64_t b) {
    __extension__ typedef __int128 wide;
    __extension__ typedef unsigned __int128 unsigned_wide;
    if (!ir_is_signed(kind))
        return (uint64_t)((unsigned_wide)a * b >> width_of(kind));
    return (uint64_t)((wide)ir_int_of_bits(kind, a) * ir_int_of_bits(kind, b) >> width_of(kind));
}

static uint64_t evaluate_integer(ir_op op, ir_kind kind, uint64_t a, uint64_t b) {
    const uint32_t width = width_of(kind);
    switch (op) {
    case IR_NEG:
        return 0 - a;
    case IR_NOT:
        return ~a;
    case IR_ABS:
        return less(kind, a, 0) ? 0 - a : a;
    case IR_POPCOUNT:
        return (uint64_t)__builtin_popcountll(a);
    case IR_CLZ:
        return a ? (uint64_t)__builtin_clzll(a) - (64 - width) : width;
    case IR_ADD:
        return a + b;
    case IR_SUB:
        return a - b;
    case IR_MUL:
        return a * b;
    case IR_MULHI:
        return multiply_high(kind, a, b);
    case IR_AND:
        return a & b;
    case IR_OR:
        return a | b;
    case IR_XOR:
        return a ^ b;
    case IR_SHL:
        return a << (b % width);
    case IR_SHR:
        return ir_is_signed(kind) ? (uint64_t)(ir_int_of_bits(kind, a) >> (b % width))
                                  : a >> (b % width);
    default:
        return divide(op, kind, a, b);
    }
}

static uint64_t bring_inside(ir_boundary mode, ir_kind kind, uint64_t bits, int64_t extent) {
    if (extent <= 0)
        return 0;
    const uint64_t count = (uint64_t)extent;
    const bool negative = less(kind, bits, 0);
    /* Counting down from -1 mirrors the index, and keeps the arithmetic unsigned. */
    const uint64_t distance = negative ? ~(uint64_t)ir_int_of_bits(kind, bits) : bits;
    if (mode == IR_CLAMP)
        return negative ? 0 : distance < count ? distance : count - 1;
    if (mode == IR_WRAP)
        return negative ? count - 1 - distance % count : distance % count;
    const uint64_t phase = distance % (2 * count);
    return phase < count ? phase : 2 * count - 1 - phase;
}

static uint64_t float_index(ir_kind kind, uint64_t bits) {
    const uint64_t sum = ir_bits_of_real(kind, ir_real_of_bits(kind, bits) + 0.25);
    return saturate(IR_I32, floor(ir_real_of_bits(kind, sum)));
}

uint64_t ir_evaluate(const ir_node *node, const uint64_t *operands) {
    const ir_kind kind = node->operands[0]->type.kind;
    const uint64_t a = operands[0];
    const uint64_t b = node->operand_count > 1 ? operands[1] : 0;
    switch (node->op) {
    case IR_MIN:
        return less(kind, b, a) || !equal(kind, a, a) ? b : a;
    case IR_MAX:
        return less(kind, a, b) || !equal(kind, a, a) ? b : a;
    case IR_LESSER:
        return less(kind, a, b) ? a : b;
    case IR_GREATER:
        return less(kind, b, a) ? a : b;
    case IR_EQ:
        return equal(kind, a, b);
    case IR_NE:
        return !equal(kind, a, b);
    case IR_LT:
        return less(kind, a, b);
    case IR_LE:
        return less(kind, a, b) || equal(kind, a, b);
    case IR_SELECT:
        return a ? b : operands[2];
    case IR_CONVERT:
    case IR_INDEXOF:
        return convert(node->type.kind, kind, a);
    case IR_BITCAST:
    case IR_SELDOM:
    case IR_LIKELY:
        return a;
    case IR_FLOAT_INDEX:
        return float_index(kind, a);
    case IR_INSIDE:
        return (uint64_t)ir_int_of_bits(kind, a) < b;
    case IR_BOUNDARY:
        return bring_inside(node->detail.kind, kind, a, ir_int_of_bits(IR_I32, b));
    default:
        return ir_is_real(kind) ? evaluate_real(node, operands)
                                : wrap(kind, evaluate_integer(node->op, kind, a, b));
    }
}

uint64_t ir_combine(ir_op op, ir_kind kind, uint64_t left, uint64_t right) {
    ir_node term = {.type = ir_scalar(ir_value_kind(kind))};
    const ir_node node = {.op = (uint8_t)op,
                          .type = term.type,
                          .operand_count = 2,
                          .operands = (ir_node *[]){&term, &term}};
    return ir_evaluate(&node, (const uint64_t[3]){left, right});
}
