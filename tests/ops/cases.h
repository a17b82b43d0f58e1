/* Each operation of the headers, wrapped so that one harness can call them all. */
#ifndef STREAMCC_TESTS_OPS_CASES_H
#define STREAMCC_TESTS_OPS_CASES_H

/* The SPU's cases are compiled as C++. */
#ifdef __cplusplus
#define class class_of_op
#endif
#include "ir/ir.h"
#undef class

#include <stddef.h>

enum { MAX_LANES = 16 };

/* The lanes of a value, or of two vectors of 64-bit lanes. A mask is kept as integers 0 and 1. */
typedef union lanes {
    int32_t i32[MAX_LANES];
    uint32_t u32[MAX_LANES];
    int64_t i64[MAX_LANES];
    uint64_t u64[MAX_LANES];
    float f32[MAX_LANES];
    double f64[MAX_LANES];
} lanes;

/* Which operand the harness holds the same in all lanes. */
typedef enum operand_form {
    FORM_FREE,
    FORM_UNIFORM_SECOND,
    FORM_SECOND_IS_TWO,
    FORM_SECOND_IS_ZERO
} operand_form;

/* A product and then a sum, each rounded. */
enum { OP_UNFUSED = IR_OP_COUNT };

typedef struct arithmetic_case {
    const char *name;
    void (*run)(const lanes *in, lanes *out);
    int op; /* an ir_op, or OP_UNFUSED */
    ir_kind to;
    ir_kind from;
    uint32_t lane_count;
    operand_form form;
} arithmetic_case;

typedef enum access_form {
    ACCESS_WHOLE,
    ACCESS_MASKED,
    ACCESS_STREAM,
    ACCESS_INDEXED,
    ACCESS_INDEXED_WHOLE
} access_form;

typedef struct access_operands {
    void *memory;
    lanes value;
    lanes mask;
    lanes offsets;
} access_operands;

typedef struct memory_case {
    const char *name;
    void (*run)(access_operands *a);
    ir_kind kind;
    ir_kind offset_kind;
    uint32_t lane_count;
    access_form form;
    bool writes;
} memory_case;

typedef struct level {
    const arithmetic_case *arithmetic;
    size_t arithmetic_count;
    const memory_case *memory;
    size_t memory_count;
} level;

extern const level scalar_level, sse_level, avx2_level, avx512_level, neon_level, spu_level;

#define KIND_i32 IR_I32
#define KIND_u32 IR_U32
#define KIND_i64 IR_I64
#define KIND_u64 IR_U64
#define KIND_f32 IR_F32
#define KIND_f64 IR_F64
#define KIND_i8 IR_I8
#define KIND_u8 IR_U8
#define KIND_i16 IR_I16
#define KIND_u16 IR_U16

/* Lists of cases are expanded twice: with DEFINE for their functions, with LIST for their table. */
#define DEFINE(name, op, to, from, count, form, statement)                                         \
    static ATTRIBUTE void run_##name(const lanes *in, lanes *out) {                                \
        statement;                                                                                 \
    }
#define LIST(name, op, to, from, count, form, statement)                                           \
    {#name, run_##name, op, KIND_##to, KIND_##from, count, form},

/* The operations that scalars and vectors share. F1 and F2 make cases of one and two operands. */
#define INTEGER_OPS(F1, F2, ...)                                                                   \
    F1(neg, IR_NEG, __VA_ARGS__)                                                                   \
    F1(abs, IR_ABS, __VA_ARGS__)                                                                   \
    F1(popcount, IR_POPCOUNT, __VA_ARGS__)                                                         \
    F1(clz, IR_CLZ, __VA_ARGS__)                                                                   \
    F2(sub, IR_SUB, __VA_ARGS__)                                                                   \
    F2(div, IR_DIV, __VA_ARGS__)                                                                   \
    F2(rem, IR_REM, __VA_ARGS__)                                                                   \
    F2(mulhi, IR_MULHI, __VA_ARGS__)                                                               \
    F2(and, IR_AND, __VA_ARGS__)                                                                   \
    F2(or, IR_OR, __VA_ARGS__)                                                                     \
    F2(xor, IR_XOR, __VA_ARGS__)                                                                   \
    F2(shl, IR_SHL, __VA_ARGS__)                                                                   \
    F2(shr, IR_SHR, __VA_ARGS__)                                                                   \
    NUMBER_OPS(F2, __VA_ARGS__)

#define REAL_OPS(F1, F2, ...)                                                                      \
    F1(abs, IR_ABS, __VA_ARGS__)                                                                   \
    F1(sqrt, IR_SQRT, __VA_ARGS__)                                                                 \
    F1(floor, IR_FLOOR, __VA_ARGS__)                                                               \
    F1(ceil, IR_CEIL, __VA_ARGS__)                                                                 \
    F1(trunc, IR_TRUNC, __VA_ARGS__)                                                               \
    F2(lesser, IR_LESSER, __VA_ARGS__)                                                             \
    F2(greater, IR_GREATER, __VA_ARGS__)                                                           \
    F1(rint, IR_RINT, __VA_ARGS__)                                                                 \
    NUMBER_OPS(F2, __VA_ARGS__)

#define NUMBER_OPS(F2, ...)                                                                        \
    F2(add, IR_ADD, __VA_ARGS__)                                                                   \
    F2(mul, IR_MUL, __VA_ARGS__)                                                                   \
    F2(min, IR_MIN, __VA_ARGS__)                                                                   \
    F2(max, IR_MAX, __VA_ARGS__)

#endif
