/* The cases of ops_scalar.h. */
#include <streamrt/ops_scalar.h>

#include "cases.h"

#define ATTRIBUTE

#define UNARY(name, op, C, T)                                                                      \
    C(name##_##T, op, T, T, 1, FORM_FREE, *out->T = sk_##name##_##T(*in[0].T))
#define BINARY(name, op, C, T)                                                                     \
    C(name##_##T, op, T, T, 1, FORM_FREE, *out->T = sk_##name##_##T(*in[0].T, *in[1].T))
#define CHANGE(C, how, op, TO, T)                                                                  \
    C(TO##_##how##_##T, op, TO, T, 1, FORM_FREE, *out->TO = sk_##TO##_##how##_##T(*in[0].T))
#define BIT_CASTS(C, A, B) CHANGE(C, bits, IR_BITCAST, A, B) CHANGE(C, bits, IR_BITCAST, B, A)

#define WIDTH(C, F, I, U)                                                                          \
    INTEGER_OPS(UNARY, BINARY, C, I)                                                               \
    INTEGER_OPS(UNARY, BINARY, C, U)                                                               \
    REAL_OPS(UNARY, BINARY, C, F)                                                                  \
    C(fma_##F, IR_FMA, F, F, 1, FORM_FREE, *out->F = sk_fma_##F(*in[0].F, *in[1].F, *in[2].F))     \
    C(unfused_##F, OP_UNFUSED, F, F, 1, FORM_FREE,                                                 \
      *out->F = sk_mul_##F(*in[0].F, *in[1].F) + *in[2].F)                                         \
    CHANGE(C, from, IR_CONVERT, i32, F)                                                            \
    CHANGE(C, from, IR_CONVERT, u32, F)                                                            \
    CHANGE(C, from, IR_CONVERT, i64, F)                                                            \
    CHANGE(C, from, IR_CONVERT, u64, F)                                                            \
    BIT_CASTS(C, F, I)                                                                             \
    BIT_CASTS(C, F, U)                                                                             \
    BIT_CASTS(C, I, U)

#define CASES(C)                                                                                   \
    WIDTH(C, f32, i32, u32)                                                                        \
    WIDTH(C, f64, i64, u64)                                                                        \
    UNARY(rsqrt_estimate, IR_RSQRT_ESTIMATE, C, f32)

CASES(DEFINE)
static const arithmetic_case cases[] = {CASES(LIST)};

const level scalar_level = {cases, COUNT_OF(cases), NULL, 0};
