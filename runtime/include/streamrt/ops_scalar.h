/* Scalar operations that generated code calls, each defined for all operands.
 *
 * This file is C, CUDA and OpenCL C alike. C takes what is particular to it from ops_host.h; the
 * source for a device starts with a prelude that does the same. */
#ifndef STREAMRT_OPS_SCALAR_H
#define STREAMRT_OPS_SCALAR_H

#ifndef SK_DEVICE
#include "ops_host.h"
#endif

/* A prelude defines these where its compiler must be kept from a wrong short cut. */
#ifndef SK_HIDE
#define SK_HIDE(condition) (condition)
#endif
#ifndef SK_ABS
#define SK_ABS(T) SK_MATH(fabs, T)
#endif

/* ---- Integers. T names the type S, and U is the unsigned type of its size. ---- */

#define SK_INTEGER(T, S, U, width)                                                                 \
    SK_FUNCTION S sk_neg_##T(S a) {                                                                \
        return (S)(0 - (U)a);                                                                      \
    }                                                                                              \
    SK_FUNCTION S sk_add_##T(S a, S b) {                                                           \
        return (S)((U)a + (U)b);                                                                   \
    }                                                                                              \
    SK_FUNCTION S sk_sub_##T(S a, S b) {                                                           \
        return (S)((U)a - (U)b);                                                                   \
    }                                                                                              \
    SK_FUNCTION S sk_mul_##T(S a, S b) {                                                           \
        return (S)((U)a * (U)b);                                                                   \
    }                                                                                              \
    SK_FUNCTION S sk_and_##T(S a, S b) {                                                           \
        return a & b;                                                                              \
    }                                                                                              \
    SK_FUNCTION S sk_or_##T(S a, S b) {                                                            \
        return a | b;                                                                              \
    }                                                                                              \
    SK_FUNCTION S sk_xor_##T(S a, S b) {                                                           \
        return a ^ b;                                                                              \
    }                                                                                              \
    SK_FUNCTION S sk_shl_##T(S a, S b) {                                                           \
        return (S)((U)a << (b & ((width)-1)));                                                     \
    }                                                                                              \
    SK_FUNCTION S sk_shr_##T(S a, S b) {                                                           \
        return a >> (b & ((width)-1));                                                             \
    }                                                                                              \
    SK_FUNCTION S sk_min_##T(S a, S b) {                                                           \
        return b < a ? b : a;                                                                      \
    }                                                                                              \
    SK_FUNCTION S sk_max_##T(S a, S b) {                                                           \
        return a < b ? b : a;                                                                      \
    }                                                                                              \
    SK_FUNCTION S sk_mulhi_##T(S a, S b) {                                                         \
        return (S)SK_MULHI(T, a, b);                                                               \
    }                                                                                              \
    SK_FUNCTION S sk_popcount_##T(S a) {                                                           \
        return (S)SK_POPCOUNT(width, (U)a);                                                        \
    }                                                                                              \
    SK_FUNCTION S sk_clz_##T(S a) {                                                                \
        return (S)SK_CLZ(width, (U)a);                                                             \
    }

/* Divisions take no branch, so that those by one divisor can share its reciprocal on a GPU. */
#define SK_SIGNED(T, S, U, width)                                                                  \
    SK_INTEGER(T, S, U, width)                                                                     \
    SK_FUNCTION S sk_abs_##T(S a) {                                                                \
        return SK_HIDE(a < 0) ? sk_neg_##T(a) : a;                                                 \
    }                                                                                              \
    SK_FUNCTION S sk_div_##T(S a, S b) {                                                           \
        const bool traps = (U)b + 1 <= 1;                                                          \
        const S quotient = a / (traps ? 1 : b);                                                    \
        return traps ? sk_mul_##T(a, b) : quotient;                                                \
    }                                                                                              \
    SK_FUNCTION S sk_rem_##T(S a, S b) {                                                           \
        const S rest = a % ((U)b + 1 <= 1 ? 1 : b);                                                \
        return b == 0 ? a : rest;                                                                  \
    }

#define SK_UNSIGNED(T, U, width)                                                                   \
    SK_INTEGER(T, U, U, width)                                                                     \
    SK_FUNCTION U sk_abs_##T(U a) {                                                                \
        return a;                                                                                  \
    }                                                                                              \
    SK_FUNCTION U sk_div_##T(U a, U b) {                                                           \
        const U quotient = a / (b == 0 ? 1 : b);                                                   \
        return b == 0 ? 0 : quotient;                                                              \
    }                                                                                              \
    SK_FUNCTION U sk_rem_##T(U a, U b) {                                                           \
        const U rest = a % (b == 0 ? 1 : b);                                                       \
        return b == 0 ? a : rest;                                                                  \
    }

SK_SIGNED(i32, int32_t, uint32_t, 32)
SK_SIGNED(i64, int64_t, uint64_t, 64)
SK_UNSIGNED(u32, uint32_t, 32)
SK_UNSIGNED(u64, uint64_t, 64)

/* ---- Bit casts ---- */

#define SK_BIT_CAST(TO, To, FROM, From)                                                            \
    SK_FUNCTION To sk_##TO##_bits_##FROM(From a) {                                                 \
        union {                                                                                    \
            From from;                                                                             \
            To to;                                                                                 \
        } both = {a};                                                                              \
        return both.to;                                                                            \
    }
#define SK_BIT_CASTS(A, TypeA, B, TypeB)                                                           \
    SK_BIT_CAST(A, TypeA, B, TypeB) SK_BIT_CAST(B, TypeB, A, TypeA)

SK_BIT_CASTS(i32, int32_t, u32, uint32_t)
SK_BIT_CASTS(i64, int64_t, u64, uint64_t)

/* ---- Reals ---- */

/* A device's own min and max choose between the two zeros differently from a CPU's. */
#if defined(SK_DEVICE) && !defined(SK_STRICT)
#define SK_MIN(a, b) fmin(a, b)
#define SK_MAX(a, b) fmax(a, b)
#else
#define SK_MIN(a, b) (SK_HIDE((b) < (a) || (a) != (a)) ? (b) : (a))
#define SK_MAX(a, b) (SK_HIDE((a) < (b) || (a) != (a)) ? (b) : (a))
#endif

/* `end` is the first real past the integers of type S, which run from `least` to `most`. */
#ifndef SK_SATURATE
#define SK_SATURATE(TO, S, T, R, least, most, end)                                                 \
    SK_FUNCTION S sk_##TO##_from_##T(R a) {                                                        \
        return a >= (R)(end) ? (S)(most) : a > (R)(least) ? (S)a : a == a ? (S)(least) : 0;        \
    }
#endif

/* sk_mul is a product that no flag of the compiler can fuse into an addition. */
#define SK_REAL(T, R)                                                                              \
    SK_FUNCTION R sk_add_##T(R a, R b) {                                                           \
        return a + b;                                                                              \
    }                                                                                              \
    SK_FUNCTION R sk_mul_##T(R a, R b) {                                                           \
        return SK_PRODUCT(T, a, b);                                                                \
    }                                                                                              \
    SK_FUNCTION R sk_min_##T(R a, R b) {                                                           \
        return SK_MIN(a, b);                                                                       \
    }                                                                                              \
    SK_FUNCTION R sk_max_##T(R a, R b) {                                                           \
        return SK_MAX(a, b);                                                                       \
    }                                                                                              \
    SK_FUNCTION R sk_lesser_##T(R a, R b) {                                                        \
        return a < b ? a : b;                                                                      \
    }                                                                                              \
    SK_FUNCTION R sk_greater_##T(R a, R b) {                                                       \
        return a > b ? a : b;                                                                      \
    }                                                                                              \
    SK_FUNCTION R sk_abs_##T(R a) {                                                                \
        return SK_ABS(T)(a);                                                                       \
    }                                                                                              \
    SK_FUNCTION R sk_sqrt_##T(R a) {                                                               \
        return SK_MATH(sqrt, T)(a);                                                                \
    }                                                                                              \
    SK_FUNCTION R sk_floor_##T(R a) {                                                              \
        return SK_MATH(floor, T)(a);                                                               \
    }                                                                                              \
    SK_FUNCTION R sk_ceil_##T(R a) {                                                               \
        return SK_MATH(ceil, T)(a);                                                                \
    }                                                                                              \
    SK_FUNCTION R sk_trunc_##T(R a) {                                                              \
        return SK_MATH(trunc, T)(a);                                                               \
    }                                                                                              \
    SK_FUNCTION R sk_rint_##T(R a) {                                                               \
        return SK_MATH(rint, T)(a);                                                                \
    }                                                                                              \
    SK_FUNCTION R sk_fma_##T(R a, R b, R c) {                                                      \
        return SK_MATH(fma, T)(a, b, c);                                                           \
    }                                                                                              \
    SK_SATURATE(i32, int32_t, T, R, -0x7fffffff - 1, 0x7fffffff, 2147483648.0F)                    \
    SK_SATURATE(u32, uint32_t, T, R, 0, 0xffffffff, 4294967296.0F)                                 \
    SK_SATURATE(i64, int64_t, T, R, -0x7fffffffffffffff - 1, 0x7fffffffffffffff,                   \
                9223372036854775808.0F)                                                            \
    SK_SATURATE(u64, uint64_t, T, R, 0, 0xffffffffffffffff, 18446744073709551616.0F)

SK_REAL(f32, float)
SK_BIT_CASTS(f32, float, i32, int32_t)
SK_BIT_CASTS(f32, float, u32, uint32_t)

#ifndef SK_NO_DOUBLE
SK_REAL(f64, double)
SK_BIT_CASTS(f64, double, i64, int64_t)
SK_BIT_CASTS(f64, double, u64, uint64_t)
#endif

/* ---- Faults and folds on a device. The types have the layouts of module.h. ---- */

#ifdef SK_DEVICE
typedef struct sk_fault {
    uint32_t site;
    uint32_t tag;
    int64_t index;
    int64_t limit;
    int64_t position[4];
} sk_fault;

typedef union sk_cell {
    int32_t i32;
    uint32_t u32;
    int64_t i64;
    uint64_t u64;
    float f32;
#ifndef SK_NO_DOUBLE
    double f64;
#endif
} sk_cell;

/* The first failure wins. `site` is stored as it is, so it counts from 1. */
SK_FUNCTION void sk_fail(SK_GLOBAL sk_fault *fault, uint32_t tag, uint32_t site, int64_t index,
                         int64_t limit, int64_t x, int64_t y, int64_t z, int64_t w) {
    if (SK_COMPARE_AND_SWAP(&fault->site, 0U, site) == 0) {
        fault->tag = tag;
        fault->index = index;
        fault->limit = limit;
        fault->position[0] = x;
        fault->position[1] = y;
        fault->position[2] = z;
        fault->position[3] = w;
        sk_raise_alarm(fault + 1);
    }
}
#endif

#endif
