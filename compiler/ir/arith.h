/* The meaning of arithmetic, shared by the constant folder and the interpreter. */
#ifndef STREAMCC_IR_ARITH_H
#define STREAMCC_IR_ARITH_H

#include "ir/ir.h"

/* One lane of a node of class ARITHMETIC, from the bits of its operands. */
uint64_t ir_evaluate(const ir_node *node, const uint64_t *operands);

/* An operation on two values that memory of this kind holds. */
uint64_t ir_combine(ir_op op, ir_kind kind, uint64_t left, uint64_t right);

/* Between numbers and their bits. */
uint64_t ir_bits_of_int(ir_kind kind, int64_t value);
uint64_t ir_bits_of_real(ir_kind kind, double value);
int64_t ir_int_of_bits(ir_kind kind, uint64_t bits);
double ir_real_of_bits(ir_kind kind, uint64_t bits);

static inline int64_t ir_const_int(const ir_node *node) {
    return ir_int_of_bits(node->type.kind, node->detail.bits);
}

static inline double ir_const_real(const ir_node *node) {
    return ir_real_of_bits(node->type.kind, node->detail.bits);
}

#endif
