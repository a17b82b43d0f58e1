/* Vector operations for registers of 128 bits, as macros that define them from plain C, in either
 * byte order. NEON and the SPU expand those for which they have nothing better.
 *
 * Parameters are as in ops_vector.h. */
#ifndef STREAMRT_OPS_PORTABLE_H
#define STREAMRT_OPS_PORTABLE_H

#include "ops_vector.h"

/* ---- Arithmetic ---- */

#define SK_DEFINE_LESSER_GREATER(V)                                                                \
    SK_VECTOR sk_##V sk_lesser_##V(sk_##V a, sk_##V b) {                                           \
        return sk_select_##V(sk_lt_##V(a, b), a, b);                                               \
    }                                                                                              \
    SK_VECTOR sk_##V sk_greater_##V(sk_##V a, sk_##V b) {                                          \
        return sk_select_##V(sk_lt_##V(b, a), a, b);                                               \
    }

/* One comparison is enough where b is a constant other than NaN. */
#define SK_DEFINE_REAL_EXTREME(name, V, first, second)                                             \
    SK_VECTOR sk_##V sk_##name##_##V(sk_##V a, sk_##V b) {                                         \
        if (SK_KNOWN(SK_EACH_IS_NUMBER_##V(b))) {                                                  \
            return sk_select_##V(sk_le_##V(first, second), a, b);                                  \
        }                                                                                          \
        return sk_select_##V(sk_lt_##V(second, first) | sk_ne_##V(a, a), b, a);                    \
    }
#define SK_EACH_IS_NUMBER_f64x2(a) (!__builtin_isnan((a)[0]) && !__builtin_isnan((a)[1]))
#define SK_EACH_IS_NUMBER_f32x4(a)                                                                 \
    (SK_EACH_IS_NUMBER_f64x2(a) && !__builtin_isnan((a)[2]) && !__builtin_isnan((a)[3]))

#define SK_DEFINE_REAL_CHOICES(V)                                                                  \
    SK_DEFINE_LESSER_GREATER(V)                                                                    \
    SK_DEFINE_REAL_EXTREME(min, V, a, b)                                                           \
    SK_DEFINE_REAL_EXTREME(max, V, b, a)

#define SK_UNARY_LANE(f, lane) f(a[lane])
#define SK_DEFINE_UNARY_BY_LANE(name, T, lanes)                                                    \
    SK_VECTOR sk_##T##x##lanes sk_##name##_##T##x##lanes(sk_##T##x##lanes a) {                     \
        return (sk_##T##x##lanes){SK_EACH_##lanes(SK_UNARY_LANE, sk_##name##_##T)};                \
    }

#define SK_BINARY_LANE(f, lane) f(a[lane], b[lane])
#define SK_DEFINE_BINARY_BY_LANE(name, T, lanes)                                                   \
    SK_VECTOR sk_##T##x##lanes sk_##name##_##T##x##lanes(sk_##T##x##lanes a, sk_##T##x##lanes b) { \
        return (sk_##T##x##lanes){SK_EACH_##lanes(SK_BINARY_LANE, sk_##name##_##T)};               \
    }

/* ---- Conversions. `f` is a function, or a cast. ---- */

#define SK_DEFINE_CONVERSION_BY_LANE(V, FROM, f)                                                   \
    SK_VECTOR sk_##V sk_##V##_from_##FROM(sk_##FROM a) {                                           \
        return (sk_##V){f(a[0]), f(a[1])};                                                         \
    }

#define SK_FIRST_OF_low 0
#define SK_FIRST_OF_high 2
#define SK_BY_LANE(V, FROM, which, f)                                                              \
    ((sk_##V){f(a[SK_FIRST_OF_##which]), f(a[SK_FIRST_OF_##which + 1])})

#define SK_DEFINE_NARROWING_BY_LANE(V, FROM, f)                                                    \
    SK_DEFINE_NARROWING(V, FROM, ((sk_##V){f(low[0]), f(low[1]), f(high[0]), f(high[1])}))

/* clang would convert 64-bit integers together, by way of doubles, and so round twice. */
#define SK_FLOAT_ALONE(a) sk_host_opaque_f32((float)(a))

/* ---- Memory ---- */

/* Three fields take the room of four. */
#define SK_DEFINE_COLLECT_BY_LANE(V, T, lanes)                                                     \
    SK_VECTOR sk_##V sk_collect_##V(const T *p, sk_i32x4 offsets, int first, size_t fields) {      \
        const T *const element = p + offsets[first];                                               \
        if (fields == (lanes)) {                                                                   \
            return sk_load_##V(element);                                                           \
        }                                                                                          \
        sk_##V result = {element[0], element[1]};                                                  \
        for (size_t lane = 2; lane < (fields == 2 ? (lanes) : 3); lane++) {                        \
            result[lane] = fields == 2 ? p[offsets[first + 1] + (ptrdiff_t)lane - 2] : element[2]; \
        }                                                                                          \
        return result;                                                                             \
    }

#define SK_DEFINE_LISTED_BY_LANE(V, R, T, lanes)                                                   \
    SK_VECTOR sk_##R sk_gather_by_##V(const T *p, const int32_t *offsets) {                        \
        return (sk_##R){SK_EACH_##lanes(SK_GATHER_LANE, offsets)};                                 \
    }

#define SK_DEFINE_MEMORY_BY_LANE(V, I, M, T, lanes)                                                \
    SK_DEFINE_MASKED_BY_LANE(V, V, M, T)                                                           \
    SK_DEFINE_GATHER_BY_LANE(V, V, I, M, T, lanes)                                                 \
    SK_DEFINE_SCATTER_BY_LANE(V, V, I, M, T)                                                       \
    SK_DEFINE_COLLECT_BY_LANE(V, T, lanes)                                                         \
    SK_DEFINE_LISTED_BY_LANE(V, V, T, lanes)                                                       \
    SK_VECTOR void sk_stream_##V(T *p, sk_##V a) {                                                 \
        sk_store_##V(p, a);                                                                        \
    }

#define SK_DEFINE_MEMORY_32(V, T)                                                                  \
    SK_DEFINE_MEMORY_BY_LANE(V, i32x4, m32x4, T, 4)                                                \
    SK_DEFINE_FAR_GATHER_BY_LANE(V, V, T, 4, 2)

#define SK_DEFINE_NARROW_MEMORY(V, T)                                                              \
    SK_DEFINE_MASKED_BY_LANE(V, i32x4, m32x4, T)                                                   \
    SK_DEFINE_NARROW_BY_LANE(V, T, 4, 2)                                                           \
    SK_DEFINE_LISTED_BY_LANE(V, i32x4, T, 4)

/* ---- What both define alike, once they have defined the rest ---- */

#define SK_DEFINE_PORTABLE                                                                         \
    SK_DEFINE_REAL_CHOICES(f32x4)                                                                  \
    SK_DEFINE_REAL_CHOICES(f64x2)                                                                  \
    SK_DEFINE_ABS_BY_SIGN(i64x2, 64)                                                               \
    SK_DEFINE_MIN_MAX_BY_SELECT(i64x2)                                                             \
    SK_DEFINE_MIN_MAX_BY_SELECT(u64x2)                                                             \
    SK_DEFINE_DIV_BY_LANE(i64, 2)                                                                  \
    SK_DEFINE_DIV_BY_LANE(u64, 2)                                                                  \
    SK_DEFINE_BINARY_BY_LANE(mulhi, i64, 2)                                                        \
    SK_DEFINE_BINARY_BY_LANE(mulhi, u64, 2)                                                        \
    SK_DEFINE_UNARY_BY_LANE(popcount, u64, 2)                                                      \
    SK_DEFINE_UNARY_BY_LANE(clz, u64, 2)                                                           \
    SK_DEFINE_SIGNED_COUNTS(i32x4, u32x4)                                                          \
    SK_DEFINE_SIGNED_COUNTS(i64x2, u64x2)                                                          \
    SK_DEFINE_NARROWING_BY_LANE(f32x4, i64x2, SK_FLOAT_ALONE)                                      \
    SK_DEFINE_NARROWING_BY_LANE(f32x4, u64x2, SK_FLOAT_ALONE)                                      \
    SK_DEFINE_INDIRECT_WIDENINGS(4, 2)                                                             \
    SK_DEFINE_WIDENING(f64x2, i32x4, SK_BY_WAY_OF, i64x2)                                          \
    SK_DEFINE_WIDENING(f64x2, u32x4, SK_BY_WAY_OF, u64x2)                                          \
    SK_DEFINE_MEMORY_32(f32x4, float)                                                              \
    SK_DEFINE_MEMORY_32(i32x4, int32_t)                                                            \
    SK_DEFINE_MEMORY_32(u32x4, uint32_t)                                                           \
    SK_DEFINE_MEMORY_BY_LANE(f64x2, i64x2, m64x2, double, 2)                                       \
    SK_DEFINE_MEMORY_BY_LANE(i64x2, i64x2, m64x2, int64_t, 2)                                      \
    SK_DEFINE_MEMORY_BY_LANE(u64x2, i64x2, m64x2, uint64_t, 2)                                     \
    SK_DEFINE_NARROW_MEMORY(i8x4, int8_t)                                                          \
    SK_DEFINE_NARROW_MEMORY(u8x4, uint8_t)                                                         \
    SK_DEFINE_NARROW_MEMORY(i16x4, int16_t)                                                        \
    SK_DEFINE_NARROW_MEMORY(u16x4, uint16_t)

#endif
