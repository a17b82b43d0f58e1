/* Vector operations that need no particular instruction set, as macros that define them.
 *
 * The header of each instruction set defines SK_VECTOR, which declares one of its functions, and
 * expands those macros for which it has nothing better. Their parameters are:
 *
 *   N, H   the numbers of 32-bit and 64-bit lanes in a register
 *   V      a vector's name, such as f32x8, and T its lanes' C type
 *   I, U   the signed and unsigned vectors of the same lanes as V, and M their mask
 *   R      the vector that holds memory of type V: V itself, or 32-bit lanes for narrow memory */
#ifndef STREAMRT_OPS_VECTOR_H
#define STREAMRT_OPS_VECTOR_H

#include "ops_scalar.h"

/* Without optimisation, inlining only makes compiling slow. */
#ifdef __OPTIMIZE__
#define SK_INLINE SK_FUNCTION
#else
#define SK_INLINE static inline __attribute__((unused))
#endif

/* The SPU has its own. */
#ifndef SK_SPU
#define sk_shuffle __builtin_shufflevector
#define SK_LOAD(V, p) (*(const sk_unaligned_##V *)(p))
#define SK_STORE(V, p, a) (*(sk_unaligned_##V *)(p) = (a))
#endif

/* Some processors do not prefetch by themselves for masked loads, or among gathers. */
SK_FUNCTION void sk_prefetch(const void *address, int64_t bytes) {
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): C forbids a pointer this far past an array. */
    __builtin_prefetch((const void *)((uintptr_t)address + (uintptr_t)bytes));
}

/* Whether the compiler can tell that a condition holds. It costs nothing at run time. */
#define SK_KNOWN(condition)                                                                        \
    __extension__({                                                                                \
        const bool holds = (condition);                                                            \
        __builtin_constant_p(holds) && holds;                                                      \
    })

/* f(a, 0), f(a, 1) ... */
#define SK_EACH_2(f, a) f(a, 0), f(a, 1)
#define SK_EACH_4(f, a) SK_EACH_2(f, a), f(a, 2), f(a, 3)
#define SK_EACH_8(f, a) SK_EACH_4(f, a), f(a, 4), f(a, 5), f(a, 6), f(a, 7)
#define SK_EACH_16(f, a)                                                                           \
    SK_EACH_8(f, a), f(a, 8), f(a, 9), f(a, 10), f(a, 11), f(a, 12), f(a, 13), f(a, 14), f(a, 15)
#define SK_EACH_32(f, a)                                                                           \
    SK_EACH_16(f, a), f(a, 16), f(a, 17), f(a, 18), f(a, 19), f(a, 20), f(a, 21), f(a, 22),        \
        f(a, 23), f(a, 24), f(a, 25), f(a, 26), f(a, 27), f(a, 28), f(a, 29), f(a, 30), f(a, 31)
#define SK_SAME(a, lane) a
#define SK_LANE(a, lane) lane

/* ---- Types, and what C's operators give ---- */

#define SK_DEFINE_TYPE(V, T, lanes)                                                                \
    typedef T sk_##V __attribute__((vector_size((lanes) * sizeof(T))));                            \
    typedef sk_##V sk_unaligned_##V __attribute__((aligned(1), may_alias));                        \
    SK_VECTOR sk_##V sk_splat_##V(T a) {                                                           \
        return (sk_##V){SK_EACH_##lanes(SK_SAME, a)};                                              \
    }                                                                                              \
    SK_VECTOR sk_##V sk_load_##V(const T *p) {                                                     \
        return SK_LOAD(V, p);                                                                      \
    }                                                                                              \
    /* Keeps a vector in a register, where gcc would load it again for each of its uses. */        \
    SK_VECTOR sk_##V sk_hold_##V(sk_##V a) {                                                       \
        SK_OPAQUE(a);                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    /* Indexing the vector itself would keep it in memory wherever it is made. */                  \
    SK_VECTOR T sk_extract_##V(sk_##V a, int lane) {                                               \
        SK_OPAQUE(a);                                                                              \
        const sk_##V copy = a;                                                                     \
        return copy[lane];                                                                         \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_##V a) {                                                  \
        SK_STORE(V, p, a);                                                                         \
    }

#define SK_DEFINE_OPERATOR(name, V, U, symbol)                                                     \
    SK_VECTOR sk_##V sk_##name##_##V(sk_##V a, sk_##V b) {                                         \
        return (sk_##V)((sk_##U)a symbol(sk_##U) b);                                               \
    }

#define SK_DEFINE_INTEGER(V, U, T, lanes, width)                                                   \
    SK_DEFINE_TYPE(V, T, lanes)                                                                    \
    SK_DEFINE_OPERATOR(add, V, U, +)                                                               \
    SK_DEFINE_OPERATOR(sub, V, U, -)                                                               \
    SK_DEFINE_OPERATOR(mul, V, U, *)                                                               \
    SK_DEFINE_OPERATOR(and, V, U, &)                                                               \
    SK_DEFINE_OPERATOR(or, V, U, |)                                                                \
    SK_DEFINE_OPERATOR(xor, V, U, ^)                                                               \
    SK_VECTOR sk_##V sk_lanes_##V(void) {                                                          \
        return (sk_##V){SK_EACH_##lanes(SK_LANE, 0)};                                              \
    }                                                                                              \
    SK_VECTOR sk_##V sk_neg_##V(sk_##V a) {                                                        \
        return (sk_##V)(-(sk_##U)a);                                                               \
    }                                                                                              \
    SK_VECTOR sk_##V sk_shl_##V(sk_##V a, sk_##V b) {                                              \
        return (sk_##V)((sk_##U)a << ((sk_##U)b & ((width)-1)));                                   \
    }                                                                                              \
    SK_VECTOR sk_##V sk_shr_##V(sk_##V a, sk_##V b) {                                              \
        return a >> (b & ((width)-1));                                                             \
    }                                                                                              \
    SK_VECTOR sk_##V sk_shl_by_##V(sk_##V a, T b) {                                                \
        return (sk_##V)((sk_##U)a << (int)(b & ((width)-1)));                                      \
    }                                                                                              \
    SK_VECTOR sk_##V sk_shr_by_##V(sk_##V a, T b) {                                                \
        return a >> (int)(b & ((width)-1));                                                        \
    }

#define SK_DEFINE_REAL(V, U, T, lanes)                                                             \
    SK_DEFINE_TYPE(V, T, lanes)                                                                    \
    SK_DEFINE_OPERATOR(add, V, V, +)                                                               \
    SK_VECTOR sk_##V sk_mul_##V(sk_##V a, sk_##V b) {                                              \
        sk_##V product = a * b;                                                                    \
        SK_OPAQUE(product);                                                                        \
        return product;                                                                            \
    }                                                                                              \
    SK_VECTOR sk_##V sk_abs_##V(sk_##V a) {                                                        \
        return (sk_##V)((sk_##U)a & (~(sk_##U){0} >> 1));                                          \
    }

#define SK_DEFINE_WIDTH(F, I, U, Real, lanes, width)                                               \
    SK_DEFINE_INTEGER(U, U, uint##width##_t, lanes, width)                                         \
    SK_DEFINE_INTEGER(I, U, int##width##_t, lanes, width)                                          \
    SK_DEFINE_REAL(F, U, Real, lanes)                                                              \
    SK_VECTOR sk_##U sk_abs_##U(sk_##U a) {                                                        \
        return a;                                                                                  \
    }                                                                                              \
    SK_VECTOR sk_##U sk_##U##_from_##I(sk_##I a) {                                                 \
        return (sk_##U)a;                                                                          \
    }                                                                                              \
    SK_VECTOR sk_##I sk_##I##_from_##U(sk_##U a) {                                                 \
        return (sk_##I)a;                                                                          \
    }

#define SK_DEFINE_TYPES(N, H)                                                                      \
    SK_DEFINE_WIDTH(f32x##N, i32x##N, u32x##N, float, N, 32)                                       \
    SK_DEFINE_WIDTH(f64x##H, i64x##H, u64x##H, double, H, 64)

/* ---- Masks ---- */

/* From sk_bits_M, which has a bit for each lane. */
#define SK_DEFINE_MASK_TESTS(M, lanes) SK_DEFINE_MASK_TESTS_FROM(M, lanes, sk_bits_##M(mask))

#define SK_DEFINE_MASK_TESTS_FROM(M, lanes, bits)                                                  \
    SK_VECTOR bool sk_any_##M(sk_##M mask) {                                                       \
        return (bits) != 0;                                                                        \
    }                                                                                              \
    SK_VECTOR bool sk_all_##M(sk_##M mask) {                                                       \
        return (bits) == (1U << (lanes)) - 1;                                                      \
    }                                                                                              \
    SK_VECTOR int sk_first_##M(sk_##M mask) {                                                      \
        return __builtin_ctz(bits);                                                                \
    }                                                                                              \
    SK_VECTOR bool sk_extract_##M(sk_##M mask, int lane) {                                         \
        return (bits) >> lane & 1;                                                                 \
    }

/* For a mask whose lanes are all ones or all zeros. */
#define SK_DEFINE_LANE_MASK(M, I)                                                                  \
    typedef sk_##I sk_##M;                                                                         \
    SK_VECTOR sk_##M sk_splat_##M(bool a) {                                                        \
        return sk_splat_##I(a ? -1 : 0);                                                           \
    }                                                                                              \
    SK_VECTOR sk_##M sk_not_##M(sk_##M mask) {                                                     \
        return ~mask;                                                                              \
    }                                                                                              \
    SK_DEFINE_BITWISE_SELECT(M, M)

#define SK_DEFINE_BITWISE_SELECT(V, M)                                                             \
    SK_VECTOR sk_##V sk_select_##V(sk_##M mask, sk_##V a, sk_##V b) {                              \
        return (sk_##V)((mask & (sk_##M)a) | (~mask & (sk_##M)b));                                 \
    }

#define SK_DEFINE_COMPARISONS(V, M)                                                                \
    SK_VECTOR sk_##M sk_eq_##V(sk_##V a, sk_##V b) {                                               \
        return (sk_##M)(a == b);                                                                   \
    }                                                                                              \
    SK_VECTOR sk_##M sk_ne_##V(sk_##V a, sk_##V b) {                                               \
        return (sk_##M)(a != b);                                                                   \
    }                                                                                              \
    SK_VECTOR sk_##M sk_lt_##V(sk_##V a, sk_##V b) {                                               \
        return (sk_##M)(a < b);                                                                    \
    }                                                                                              \
    SK_VECTOR sk_##M sk_le_##V(sk_##V a, sk_##V b) {                                               \
        return (sk_##M)(a <= b);                                                                   \
    }

/* ---- Integers ---- */

#define SK_DEFINE_MIN_MAX_BY_SELECT(V)                                                             \
    SK_VECTOR sk_##V sk_min_##V(sk_##V a, sk_##V b) {                                              \
        return sk_select_##V(sk_lt_##V(b, a), b, a);                                               \
    }                                                                                              \
    SK_VECTOR sk_##V sk_max_##V(sk_##V a, sk_##V b) {                                              \
        return sk_select_##V(sk_lt_##V(a, b), b, a);                                               \
    }

#define SK_DEFINE_ABS_BY_SIGN(I, width)                                                            \
    SK_VECTOR sk_##I sk_abs_##I(sk_##I a) {                                                        \
        const sk_##I sign = a >> ((width)-1);                                                      \
        return sk_sub_##I(a ^ sign, sign);                                                         \
    }

/* Read as unsigned, a negative factor adds the other factor to the high half. */
#define SK_DEFINE_SIGNED_MULHI(I, U, width)                                                        \
    SK_VECTOR sk_##I sk_mulhi_##I(sk_##I a, sk_##I b) {                                            \
        const sk_##I excess = sk_add_##I((a >> ((width)-1)) & b, (b >> ((width)-1)) & a);          \
        return sk_sub_##I((sk_##I)sk_mulhi_##U((sk_##U)a, (sk_##U)b), excess);                     \
    }

#define SK_DEFINE_SIGNED_COUNTS(I, U)                                                              \
    SK_VECTOR sk_##I sk_popcount_##I(sk_##I a) {                                                   \
        return (sk_##I)sk_popcount_##U((sk_##U)a);                                                 \
    }                                                                                              \
    SK_VECTOR sk_##I sk_clz_##I(sk_##I a) {                                                        \
        return (sk_##I)sk_clz_##U((sk_##U)a);                                                      \
    }

#define SK_DEFINE_REM(V)                                                                           \
    SK_VECTOR sk_##V sk_rem_##V(sk_##V a, sk_##V b) {                                              \
        return sk_sub_##V(a, sk_mul_##V(sk_div_##V(a, b), b));                                     \
    }

/* The quotient of two 32-bit integers as doubles never rounds up to the next integer. `narrow`
 * truncates two vectors of them, and must wrap 2^31 where V is signed. */
#define SK_DEFINE_DIV_BY_DOUBLES(V, D, narrow)                                                     \
    SK_VECTOR sk_##V sk_div_##V(sk_##V a, sk_##V b) {                                              \
        const sk_##V zero = {0};                                                                   \
        const sk_##D low = sk_##D##_from_low_##V(a) / sk_##D##_from_low_##V(b);                    \
        const sk_##D high = sk_##D##_from_high_##V(a) / sk_##D##_from_high_##V(b);                 \
        return sk_select_##V(sk_eq_##V(b, zero), zero, narrow(low, high));                         \
    }                                                                                              \
    SK_DEFINE_REM(V)

#define SK_DIVIDE_LANE(T, lane) sk_div_##T(a[lane], b[lane])
#define SK_DEFINE_DIV_BY_LANE(T, lanes)                                                            \
    SK_VECTOR sk_##T##x##lanes sk_div_##T##x##lanes(sk_##T##x##lanes a, sk_##T##x##lanes b) {      \
        return (sk_##T##x##lanes){SK_EACH_##lanes(SK_DIVIDE_LANE, T)};                             \
    }                                                                                              \
    SK_DEFINE_REM(T##x##lanes)

/* ---- Conversions ---- */

#define SK_DEFINE_CAST(V, FROM)                                                                    \
    SK_VECTOR sk_##V sk_##V##_from_##FROM(sk_##FROM a) {                                           \
        return __builtin_convertvector(a, sk_##V);                                                 \
    }

/* Defines both halves of a widening from `half(V, FROM, which)`, an expression of `a`. */
#define SK_DEFINE_WIDENING(V, FROM, half, how)                                                     \
    SK_VECTOR sk_##V sk_##V##_from_low_##FROM(sk_##FROM a) {                                       \
        return half(V, FROM, low, how);                                                            \
    }                                                                                              \
    SK_VECTOR sk_##V sk_##V##_from_high_##FROM(sk_##FROM a) {                                      \
        return half(V, FROM, high, how);                                                           \
    }
#define SK_BY_WAY_OF(V, FROM, which, VIA) sk_##V##_from_##VIA(sk_##VIA##_from_##which##_##FROM(a))

/* `result` is an expression of `low` and `high`. */
#define SK_DEFINE_NARROWING(V, FROM, result)                                                       \
    SK_VECTOR sk_##V sk_##V##_from_##FROM(sk_##FROM low, sk_##FROM high) {                         \
        return (sk_##V)(result);                                                                   \
    }

#define SK_EVEN(a, lane) 2 * (lane)
#define SK_DEFINE_TRUNCATION(V, FROM, N)                                                           \
    SK_DEFINE_NARROWING(V, FROM,                                                                   \
                        sk_shuffle((sk_f32x##N)low, (sk_f32x##N)high, SK_EACH_##N(SK_EVEN, 0)))

#define SK_DEFINE_TRUNCATIONS(N, H)                                                                \
    SK_DEFINE_TRUNCATION(i32x##N, i64x##H, N)                                                      \
    SK_DEFINE_TRUNCATION(i32x##N, u64x##H, N)                                                      \
    SK_DEFINE_TRUNCATION(u32x##N, i64x##H, N)                                                      \
    SK_DEFINE_TRUNCATION(u32x##N, u64x##H, N)

/* The widenings that follow from others without a second rounding. */
#define SK_DEFINE_INDIRECT_WIDENINGS(N, H)                                                         \
    SK_DEFINE_WIDENING(u64x##H, i32x##N, SK_BY_WAY_OF, i64x##H)                                    \
    SK_DEFINE_WIDENING(i64x##H, u32x##N, SK_BY_WAY_OF, u64x##H)                                    \
    SK_DEFINE_WIDENING(i64x##H, f32x##N, SK_BY_WAY_OF, f64x##H)                                    \
    SK_DEFINE_WIDENING(u64x##H, f32x##N, SK_BY_WAY_OF, f64x##H)

/* ---- Memory, one lane at a time ---- */

#define SK_FOR_ACTIVE(lane, M, mask)                                                               \
    for (unsigned rest = sk_bits_##M(mask), lane = 0;                                              \
         rest != 0 && (lane = (unsigned)__builtin_ctz(rest), true); rest &= rest - 1)

#define SK_DEFINE_MASKED_BY_LANE(V, R, M, T)                                                       \
    SK_VECTOR sk_##R sk_load_masked_##V(const T *p, sk_##M mask) {                                 \
        if (sk_all_##M(mask)) {                                                                    \
            return sk_load_##V(p);                                                                 \
        }                                                                                          \
        sk_##R result = {0};                                                                       \
        SK_FOR_ACTIVE(lane, M, mask) {                                                             \
            result[lane] = p[lane];                                                                \
        }                                                                                          \
        return result;                                                                             \
    }                                                                                              \
    SK_VECTOR void sk_store_masked_##V(T *p, sk_##R a, sk_##M mask) {                              \
        if (sk_all_##M(mask)) {                                                                    \
            sk_store_##V(p, a);                                                                    \
            return;                                                                                \
        }                                                                                          \
        SK_FOR_ACTIVE(lane, M, mask) {                                                             \
            p[lane] = (T)a[lane];                                                                  \
        }                                                                                          \
    }

#define SK_GATHER_LANE(offsets, lane) p[(offsets)[lane]]
#define SK_DEFINE_GATHER_BY_LANE(V, R, I, M, T, lanes)                                             \
    SK_VECTOR sk_##R sk_gather_##V(const T *p, sk_##M mask, sk_##I offsets) {                      \
        if (sk_all_##M(mask)) {                                                                    \
            return (sk_##R){SK_EACH_##lanes(SK_GATHER_LANE, offsets)};                             \
        }                                                                                          \
        sk_##R result = {0};                                                                       \
        SK_FOR_ACTIVE(lane, M, mask) {                                                             \
            result[lane] = p[offsets[lane]];                                                       \
        }                                                                                          \
        return result;                                                                             \
    }

#define SK_DEFINE_FAR_GATHER_BY_LANE(V, R, T, N, H)                                                \
    SK_VECTOR sk_##R sk_gather_far_##V(const T *p, sk_m32x##N mask, sk_i64x##H low,                \
                                       sk_i64x##H high) {                                          \
        int64_t offsets[N];                                                                        \
        sk_store_i64x##H(offsets, low);                                                            \
        sk_store_i64x##H(offsets + (H), high);                                                     \
        sk_##R result = {0};                                                                       \
        SK_FOR_ACTIVE(lane, m32x##N, mask) {                                                       \
            result[lane] = p[offsets[lane]];                                                       \
        }                                                                                          \
        return result;                                                                             \
    }

#define SK_DEFINE_SCATTER_BY_LANE(V, R, I, M, T)                                                   \
    SK_VECTOR void sk_scatter_##V(T *p, sk_##M mask, sk_##I offsets, sk_##R a) {                   \
        SK_FOR_ACTIVE(lane, M, mask) {                                                             \
            p[offsets[lane]] = (T)a[lane];                                                         \
        }                                                                                          \
    }

/* What no instruction set has for narrow memory. It fills too little of a line to be streamed. */
#define SK_DEFINE_NARROW_BY_LANE(V, T, N, H)                                                       \
    SK_VECTOR void sk_stream_##V(T *p, sk_i32x##N a) {                                             \
        sk_store_##V(p, a);                                                                        \
    }                                                                                              \
    SK_DEFINE_GATHER_BY_LANE(V, i32x##N, i32x##N, m32x##N, T, N)                                   \
    SK_DEFINE_FAR_GATHER_BY_LANE(V, i32x##N, T, N, H)                                              \
    SK_DEFINE_SCATTER_BY_LANE(V, i32x##N, i32x##N, m32x##N, T)

/* Elements of 2, 3 or 4 bytes, one in each lane, with the first byte lowest. */
#define SK_DEFINE_WORDS(N)                                                                         \
    SK_VECTOR sk_i32x##N sk_load_words_i32x##N(const void *p, int bytes) {                         \
        return bytes == 2   ? sk_load_u16x##N(p)                                                   \
               : bytes == 3 ? sk_load_triples_i32x##N(p)                                           \
                            : sk_load_i32x##N(p);                                                  \
    }                                                                                              \
    SK_VECTOR void sk_store_words_i32x##N(void *p, sk_i32x##N a, int bytes) {                      \
        if (bytes == 2) {                                                                          \
            sk_store_u16x##N(p, a);                                                                \
        } else if (bytes == 3) {                                                                   \
            sk_store_triples_i32x##N(p, a);                                                        \
        } else {                                                                                   \
            sk_store_i32x##N(p, a);                                                                \
        }                                                                                          \
    }

/* ---- Transposing ---- */

#define SK_ZIP_LOW(lanes, lane) (lane) / 2 + (lane) % 2 * (lanes)
#define SK_ZIP_HIGH(lanes, lane) SK_ZIP_LOW(lanes, lane) + (lanes) / 2

/* Column c of the rows that start at p + rows[lane] * stride goes to vector c of `to`, for `count`
 * columns; the vectors are written a square at a time. Shuffling the two halves of a square
 * together, once for each bit of a lane's number, transposes it. */
#define SK_DEFINE_TRANSPOSE(V, R, I, T, Lane, lanes, Attribute)                                    \
    Attribute SK_LINKAGE __attribute__((unused)) void sk_transpose_##V(                            \
        const T *p, sk_##I rows, int64_t stride, int count, Lane *to) {                            \
        for (int first = 0; first < count; first += (lanes)) {                                     \
            const int left = count - first;                                                        \
            sk_##R square[2][lanes];                                                               \
            _Pragma("GCC unroll 16") for (int i = 0; i < (lanes); i++) {                           \
                const T *const row = p + rows[i] * stride + first;                                 \
                square[0][i] =                                                                     \
                    left >= (lanes)                                                                \
                        ? sk_load_##V(row)                                                         \
                        : sk_load_masked_##V(row, sk_lt_##I(sk_lanes_##I(), sk_splat_##I(left)));  \
            }                                                                                      \
            int now = 0;                                                                           \
            _Pragma("GCC unroll 4") for (int bit = 1; bit < (lanes); bit *= 2, now ^= 1) {         \
                _Pragma("GCC unroll 8") for (int i = 0; i < (lanes) / 2; i++) {                    \
                    const sk_##R a = square[now][i];                                               \
                    const sk_##R b = square[now][i + (lanes) / 2];                                 \
                    square[now ^ 1][2 * i] = sk_shuffle(a, b, SK_EACH_##lanes(SK_ZIP_LOW, lanes)); \
                    square[now ^ 1][2 * i + 1] =                                                   \
                        sk_shuffle(a, b, SK_EACH_##lanes(SK_ZIP_HIGH, lanes));                     \
                }                                                                                  \
            }                                                                                      \
            _Pragma("GCC unroll 16") for (int i = 0; i < (lanes); i++) {                           \
                sk_store_##R(to + (ptrdiff_t)(first + i) * (lanes), square[now][i]);               \
            }                                                                                      \
        }                                                                                          \
    }

#define SK_DEFINE_TRANSPOSES(N, H, Attribute)                                                      \
    SK_DEFINE_TRANSPOSE(f32x##N, f32x##N, i32x##N, float, float, N, Attribute)                     \
    SK_DEFINE_TRANSPOSE(i32x##N, i32x##N, i32x##N, int32_t, int32_t, N, Attribute)                 \
    SK_DEFINE_TRANSPOSE(u32x##N, u32x##N, i32x##N, uint32_t, uint32_t, N, Attribute)               \
    SK_DEFINE_TRANSPOSE(i8x##N, i32x##N, i32x##N, int8_t, int32_t, N, Attribute)                   \
    SK_DEFINE_TRANSPOSE(u8x##N, i32x##N, i32x##N, uint8_t, int32_t, N, Attribute)                  \
    SK_DEFINE_TRANSPOSE(i16x##N, i32x##N, i32x##N, int16_t, int32_t, N, Attribute)                 \
    SK_DEFINE_TRANSPOSE(u16x##N, i32x##N, i32x##N, uint16_t, int32_t, N, Attribute)                \
    SK_DEFINE_TRANSPOSE(f64x##H, f64x##H, i64x##H, double, double, H, Attribute)                   \
    SK_DEFINE_TRANSPOSE(i64x##H, i64x##H, i64x##H, int64_t, int64_t, H, Attribute)                 \
    SK_DEFINE_TRANSPOSE(u64x##H, u64x##H, i64x##H, uint64_t, uint64_t, H, Attribute)

#endif
