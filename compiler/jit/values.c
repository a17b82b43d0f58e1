/* Types, constants, and the arithmetic that LLVM has instructions for. */
#include "emit/operation.h"
#include "ir/arith.h"
#include "jit/lowering.h"

#include <math.h>

enum { MOST_LANES = 2 * IR_MOST_LANES };

/* ---- Types and constants ---- */

LLVMTypeRef jit_pointer_type(lowering *l) {
    return llvm.PointerTypeInContext(l->context, 0);
}

static LLVMTypeRef scalar_type(lowering *l, ir_kind kind) {
    if (kind == IR_VOID)
        return llvm.VoidTypeInContext(l->context);
    if (ir_is_real(kind))
        return (kind == IR_F32 ? llvm.FloatTypeInContext : llvm.DoubleTypeInContext)(l->context);
    return llvm.IntTypeInContext(l->context, kind == IR_BOOL ? 1 : 8 * ir_kind_size(kind));
}

/* A mask is what the headers make it. Where that is an integer, lanes of one bit let LLVM keep it
 * in a mask register. */
static LLVMTypeRef mask_type(lowering *l, ir_type type) {
    LLVMTypeRef *known = &l->masks[type.lanes != l->machine->lanes];
    if (*known)
        return *known;
    text name = {.owner = &l->memory};
    operation_put_typed(&name, l->machine, "splat", type);
    LLVMTypeRef own = llvm.GetReturnType(
        llvm.GlobalGetValueType(llvm.GetNamedFunction(l->operations, text_string(&name))));
    const bool is_bits = llvm.GetTypeKind(own) == LLVMIntegerTypeKind;
    return *known = is_bits ? llvm.VectorType(scalar_type(l, IR_BOOL), type.lanes) : own;
}

LLVMTypeRef jit_type(lowering *l, ir_type type) {
    if (type.space != IR_VALUE)
        return jit_pointer_type(l);
    if (type.lanes == 1)
        return scalar_type(l, type.kind);
    return type.kind == IR_BOOL ? mask_type(l, type)
                                : llvm.VectorType(scalar_type(l, type.kind), type.lanes);
}

LLVMValueRef jit_number(lowering *l, ir_kind kind, uint64_t bits) {
    const unsigned width = kind == IR_BOOL ? 1 : 8 * ir_kind_size(kind);
    LLVMValueRef integer = llvm.ConstInt(llvm.IntTypeInContext(l->context, width),
                                         bits & UINT64_MAX >> (64 - width), false);
    return ir_is_real(kind) ? llvm.ConstBitCast(integer, scalar_type(l, kind)) : integer;
}

LLVMValueRef jit_constant(lowering *l, ir_type type, uint64_t bits) {
    if (type.kind == IR_BOOL)
        return (bits ? llvm.ConstAllOnes : llvm.ConstNull)(jit_type(l, type));
    LLVMValueRef lanes[MOST_LANES] = {jit_number(l, type.kind, bits)};
    for (uint32_t i = 1; i < type.lanes; i++)
        lanes[i] = lanes[0];
    return type.lanes == 1 ? lanes[0] : llvm.ConstVector(lanes, type.lanes);
}

LLVMValueRef jit_value(lowering *l, const ir_node *node) {
    if (!l->values[node->id] && ir_is_const(node))
        l->values[node->id] = jit_constant(l, node->type, node->detail.bits);
    return l->values[node->id];
}

jit_operand jit_operand_of(lowering *l, const ir_node *node) {
    return (jit_operand){jit_value(l, node), node->type.kind};
}

static LLVMValueRef operand(lowering *l, const ir_node *node, uint32_t index) {
    return jit_value(l, node->operands[index]);
}

/* ---- Conversions ---- */

static bool extends_sign(ir_kind kind) {
    return ir_is_signed(kind) || kind == IR_I8 || kind == IR_I16;
}

LLVMValueRef jit_convert(lowering *l, jit_operand from, ir_kind to) {
    LLVMTypeRef type = scalar_type(l, to);
    LLVMValueRef value = from.value;
    if (llvm.TypeOf(value) == type)
        return value;
    if (to == IR_BOOL) {
        LLVMValueRef zero = llvm.ConstNull(llvm.TypeOf(value));
        return ir_is_real(from.kind) ? llvm.BuildFCmp(l->builder, LLVMRealUNE, value, zero, "")
                                     : llvm.BuildICmp(l->builder, LLVMIntNE, value, zero, "");
    }
    if (ir_is_real(from.kind))
        return llvm.BuildFPCast(l->builder, value, type, "");
    if (ir_is_real(to))
        return (extends_sign(from.kind) ? llvm.BuildSIToFP : llvm.BuildUIToFP)(l->builder, value,
                                                                               type, "");
    return llvm.BuildIntCast2(l->builder, value, type, extends_sign(from.kind), "");
}

/* From here on, each gives null where LLVM has no instruction that means the same. */
static LLVMValueRef change(lowering *l, const ir_node *node) {
    const jit_operand from = jit_operand_of(l, node->operands[0]);
    const bool to_real = ir_is_real(node->type.kind);
    if (node->op == IR_CONVERT && node->type.lanes == 1)
        return ir_is_real(from.kind) && !to_real ? NULL : jit_convert(l, from, node->type.kind);
    if (node->op == IR_CONVERT && (to_real || ir_is_real(from.kind)))
        return NULL;
    return llvm.BuildBitCast(l->builder, from.value, jit_type(l, node->type), "");
}

/* ---- Arithmetic ---- */

static LLVMValueRef binary(lowering *l, const ir_node *node, LLVMOpcode of_integers,
                           LLVMOpcode of_reals) {
    return llvm.BuildBinOp(l->builder, ir_is_real(node->type.kind) ? of_reals : of_integers,
                           operand(l, node, 0), operand(l, node, 1), "");
}

static LLVMValueRef ring(lowering *l, const ir_node *node, LLVMOpcode of_integers,
                         LLVMOpcode of_reals) {
    LLVMValueRef result = binary(l, node, of_integers, of_reals);
    if (node->no_wrap && node->type.lanes == 1 && ir_is_signed(node->type.kind) &&
        llvm.IsAInstruction(result))
        llvm.SetNSW(result, true);
    return result;
}

static LLVMValueRef divide(lowering *l, const ir_node *node) {
    static const LLVMOpcode codes[2][2] = {{LLVMUDiv, LLVMSDiv}, {LLVMURem, LLVMSRem}};
    if (!ir_is_real(node->type.kind) && !operation_is_safe_divisor(node->operands[1]))
        return NULL;
    return binary(l, node, codes[node->op == IR_REM][ir_is_signed(node->type.kind)], LLVMFDiv);
}

static LLVMValueRef shift(lowering *l, const ir_node *node) {
    if (!ir_is_const(node->operands[1]))
        return NULL;
    const uint64_t count = node->operands[1]->detail.bits % (8 * ir_kind_size(node->type.kind));
    const LLVMOpcode right = ir_is_signed(node->type.kind) ? LLVMAShr : LLVMLShr;
    return llvm.BuildBinOp(l->builder, node->op == IR_SHL ? LLVMShl : right, operand(l, node, 0),
                           jit_constant(l, node->type, count), "");
}

static bool has_bit_lanes(lowering *l, ir_type mask) {
    return mask.lanes == 1 || llvm.GetElementType(jit_type(l, mask)) == scalar_type(l, IR_BOOL);
}

static LLVMValueRef compare(lowering *l, const ir_node *node) {
    static const LLVMRealPredicate of_reals[] = {LLVMRealOEQ, LLVMRealUNE, LLVMRealOLT,
                                                 LLVMRealOLE};
    static const LLVMIntPredicate of_integers[][2] = {{LLVMIntEQ, LLVMIntEQ},
                                                      {LLVMIntNE, LLVMIntNE},
                                                      {LLVMIntULT, LLVMIntSLT},
                                                      {LLVMIntULE, LLVMIntSLE}};
    const ir_kind kind = node->operands[0]->type.kind;
    if (!has_bit_lanes(l, node->type))
        return NULL;
    if (ir_is_real(kind))
        return llvm.BuildFCmp(l->builder, of_reals[node->op - IR_EQ], operand(l, node, 0),
                              operand(l, node, 1), "");
    return llvm.BuildICmp(l->builder, of_integers[node->op - IR_EQ][ir_is_signed(kind)],
                          operand(l, node, 0), operand(l, node, 1), "");
}

static LLVMValueRef choose(lowering *l, const ir_node *node) {
    if (!has_bit_lanes(l, node->operands[0]->type))
        return NULL;
    return llvm.BuildSelect(l->builder, operand(l, node, 0), operand(l, node, 1),
                            operand(l, node, 2), "");
}

/* The headers have this shortcut too, but their bitcode cannot see that a bound is constant. */
static LLVMValueRef bound(lowering *l, const ir_node *node) {
    const ir_node *limit = node->operands[1];
    if (!ir_is_real(node->type.kind) || !ir_is_const(limit) || !(fabs(ir_const_real(limit)) > 0))
        return NULL;
    ir_node plain = *node;
    plain.op = node->op == IR_MIN ? IR_LESSER : IR_GREATER;
    return jit_call_for(l, &plain, NULL);
}

/* ---- Lanes ---- */

static LLVMValueRef splat(lowering *l, const ir_node *node) {
    if (node->type.kind == IR_BOOL)
        return NULL;
    LLVMValueRef empty = llvm.GetPoison(jit_type(l, node->type));
    LLVMValueRef first = llvm.BuildInsertElement(
        l->builder, empty, jit_convert(l, jit_operand_of(l, node->operands[0]), node->type.kind),
        jit_number(l, IR_I32, 0), "");
    return llvm.BuildShuffleVector(l->builder, first, empty,
                                   jit_constant(l, ir_with_kind(node->type, IR_I32), 0), "");
}

static LLVMValueRef shuffle(lowering *l, const ir_node *node) {
    LLVMValueRef picks[IR_MOST_LANES];
    for (uint32_t lane = 0; lane < node->type.lanes; lane++)
        picks[lane] = jit_number(l, IR_I32, node->detail.pattern[lane]);
    return llvm.BuildShuffleVector(l->builder, operand(l, node, 0), operand(l, node, 1),
                                   llvm.ConstVector(picks, node->type.lanes), "");
}

static LLVMValueRef extract(lowering *l, const ir_node *node) {
    if (node->type.kind == IR_BOOL || !ir_is_const(node->operands[1]))
        return NULL;
    const jit_operand lane = {
        llvm.BuildExtractElement(l->builder, operand(l, node, 0), operand(l, node, 1), ""),
        node->operands[0]->type.kind};
    return jit_convert(l, lane, node->type.kind);
}

/* ---- The choice ---- */

static LLVMValueRef operate(lowering *l, const ir_node *node) {
    switch (node->op) {
    case IR_ADD:
        return ring(l, node, LLVMAdd, LLVMFAdd);
    case IR_SUB:
        return ring(l, node, LLVMSub, LLVMFSub);
    case IR_MUL:
        return ring(l, node, LLVMMul, LLVMFMul);
    case IR_AND:
        return binary(l, node, LLVMAnd, LLVMAnd);
    case IR_OR:
        return binary(l, node, LLVMOr, LLVMOr);
    case IR_XOR:
        return binary(l, node, LLVMXor, LLVMXor);
    case IR_NEG:
        return (ir_is_real(node->type.kind) ? llvm.BuildFNeg
                                            : llvm.BuildNeg)(l->builder, operand(l, node, 0), "");
    case IR_NOT:
        return llvm.BuildNot(l->builder, operand(l, node, 0), "");
    case IR_SELDOM:
        return operand(l, node, 0);
    default:
        return NULL;
    }
}

LLVMValueRef jit_compute(lowering *l, const ir_node *node) {
    static LLVMValueRef (*const ways[IR_OP_COUNT])(lowering *, const ir_node *) = {
        [IR_CONVERT] = change, [IR_BITCAST] = change, [IR_DIV] = divide,
        [IR_REM] = divide,     [IR_SHL] = shift,      [IR_SHR] = shift,
        [IR_EQ] = compare,     [IR_NE] = compare,     [IR_LT] = compare,
        [IR_LE] = compare,     [IR_SELECT] = choose,  [IR_MIN] = bound,
        [IR_MAX] = bound,      [IR_SPLAT] = splat,    [IR_SHUFFLE] = shuffle,
        [IR_EXTRACT] = extract};
    LLVMValueRef result = (ways[node->op] ? ways[node->op] : operate)(l, node);
    return result ? result : jit_call_for(l, node, NULL);
}
