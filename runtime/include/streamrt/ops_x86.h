/* Vector operations that the x86 levels share, as macros that define them.
 *
 * Parameters are as in ops_vector.h. F and D are the vectors of floats and doubles, L and Q those
 * of signed and unsigned 64-bit integers, and `s` is an intrinsic's suffix, such as ps. A level
 * defines SK_MM(name), which names its intrinsic, and SK_BITS, its register of integers. */
#ifndef STREAMRT_OPS_X86_H
#define STREAMRT_OPS_X86_H

#include "ops_shorts.h"

/* Whether the parts of <immintrin.h> are known to work without the rest. */
#if !defined(__clang__) && __GNUC__ == 12
#define SK_PICK_INTRINSICS 1
#else
#define SK_PICK_INTRINSICS 0
#endif

/* Orders the stores of sk_stream before any that follow. */
SK_FUNCTION void sk_stream_fence(void) {
    _mm_sfence();
}

#define SK_DEFINE_UNARY(name, V, intrinsic)                                                        \
    SK_VECTOR sk_##V sk_##name##_##V(sk_##V a) {                                                   \
        return (sk_##V)SK_MM(intrinsic)((SK_BITS)a);                                               \
    }

#define SK_DEFINE_MIN_MAX(V, s)                                                                    \
    SK_VECTOR sk_##V sk_min_##V(sk_##V a, sk_##V b) {                                              \
        return (sk_##V)SK_MM(min_##s)((SK_BITS)a, (SK_BITS)b);                                     \
    }                                                                                              \
    SK_VECTOR sk_##V sk_max_##V(sk_##V a, sk_##V b) {                                              \
        return (sk_##V)SK_MM(max_##s)((SK_BITS)a, (SK_BITS)b);                                     \
    }

#define SK_DEFINE_STREAM(V, T, store)                                                              \
    SK_VECTOR void sk_stream_##V(T *p, sk_##V a) {                                                 \
        store((void *)p, (SK_BITS)a);                                                              \
    }

/* ---- Reals ---- */

/* The instruction gives its second operand for NaN and for equals. So it is enough by itself where
 * b is a constant other than NaN or a zero. */
#define SK_DEFINE_EXTREME(name, V, M, s)                                                           \
    SK_VECTOR sk_##V sk_##name##_##V(sk_##V a, sk_##V b) {                                         \
        if (SK_KNOWN(sk_all_##M(sk_lt_##V((sk_##V){0}, sk_abs_##V(b))))) {                         \
            return SK_MM(name##_##s)(a, b);                                                        \
        }                                                                                          \
        return sk_select_##V(sk_eq_##V(a, a), SK_MM(name##_##s)(b, a), b);                         \
    }

#define SK_DEFINE_X86_REAL(V, M, s)                                                                \
    SK_DEFINE_EXTREME(min, V, M, s)                                                                \
    SK_DEFINE_EXTREME(max, V, M, s)                                                                \
    SK_VECTOR sk_##V sk_lesser_##V(sk_##V a, sk_##V b) {                                           \
        return SK_MM(min_##s)(a, b);                                                               \
    }                                                                                              \
    SK_VECTOR sk_##V sk_greater_##V(sk_##V a, sk_##V b) {                                          \
        return SK_MM(max_##s)(a, b);                                                               \
    }                                                                                              \
    SK_VECTOR sk_##V sk_sqrt_##V(sk_##V a) {                                                       \
        return SK_MM(sqrt_##s)(a);                                                                 \
    }

/* For AVX2 and up. `round` is an intrinsic, whose mode 8 to 11 raises no exception. */
#define SK_DEFINE_ROUNDING_AND_FMA(V, round, s)                                                    \
    SK_VECTOR sk_##V sk_rint_##V(sk_##V a) {                                                       \
        return SK_MM(round##_##s)(a, 8);                                                           \
    }                                                                                              \
    SK_VECTOR sk_##V sk_floor_##V(sk_##V a) {                                                      \
        return SK_MM(round##_##s)(a, 9);                                                           \
    }                                                                                              \
    SK_VECTOR sk_##V sk_ceil_##V(sk_##V a) {                                                       \
        return SK_MM(round##_##s)(a, 10);                                                          \
    }                                                                                              \
    SK_VECTOR sk_##V sk_trunc_##V(sk_##V a) {                                                      \
        return SK_MM(round##_##s)(a, 11);                                                          \
    }                                                                                              \
    SK_VECTOR sk_##V sk_fma_##V(sk_##V a, sk_##V b, sk_##V c) {                                    \
        return SK_MM(fmadd_##s)(a, b, c);                                                          \
    }

/* ---- Integers ---- */

/* The 64-bit products of the low halves of 64-bit lanes. */
#define SK_PRODUCTS(Q, s, a, b) ((sk_##Q)SK_MM(mul_##s)((SK_BITS)(a), (SK_BITS)(b)))

/* sk_high_halves_U interleaves the high halves of two vectors of 64-bit lanes. */
#define SK_DEFINE_MULHI_32(V, U, Q, s)                                                             \
    SK_VECTOR sk_##V sk_mulhi_##V(sk_##V a, sk_##V b) {                                            \
        return (sk_##V)sk_high_halves_##U(SK_PRODUCTS(Q, s, a, b),                                 \
                                          SK_PRODUCTS(Q, s, (sk_##Q)a >> 32, (sk_##Q)b >> 32));    \
    }

#define SK_DEFINE_MULHI_64(Q)                                                                      \
    SK_VECTOR sk_##Q sk_mulhi_##Q(sk_##Q a, sk_##Q b) {                                            \
        const sk_##Q first =                                                                       \
            SK_PRODUCTS(Q, epu32, a >> 32, b) + (SK_PRODUCTS(Q, epu32, a, b) >> 32);               \
        const sk_##Q second = SK_PRODUCTS(Q, epu32, a, b >> 32) + (first & 0xffffffff);            \
        return SK_PRODUCTS(Q, epu32, a >> 32, b >> 32) + (first >> 32) + (second >> 32);           \
    }

/* For AVX2 and up: the number of ones in each byte, from a table of the sixteen nibbles. */
#define SK_DEFINE_BYTE_COUNTS(U, broadcast)                                                        \
    SK_VECTOR sk_##U sk_byte_counts_##U(sk_##U a) {                                                \
        const SK_BITS table =                                                                      \
            broadcast(_mm_setr_epi8(0, 1, 1, 2, 1, 2, 2, 3, 1, 2, 2, 3, 2, 3, 3, 4));              \
        return (sk_##U)SK_MM(shuffle_epi8)(table, (SK_BITS)(a & 0x0f0f0f0f)) +                     \
               (sk_##U)SK_MM(shuffle_epi8)(table, (SK_BITS)(a >> 4 & 0x0f0f0f0f));                 \
    }

#define SK_DEFINE_POPCOUNTS(U, Q)                                                                  \
    SK_VECTOR sk_##U sk_popcount_##U(sk_##U a) {                                                   \
        const sk_##U bytes = sk_byte_counts_##U(a);                                                \
        const sk_##U pairs = bytes + (bytes << 8);                                                 \
        return (pairs + (pairs << 16)) >> 24;                                                      \
    }                                                                                              \
    SK_VECTOR sk_##Q sk_popcount_##Q(sk_##Q a) {                                                   \
        return (sk_##Q)SK_MM(sad_epu8)((SK_BITS)sk_byte_counts_##U((sk_##U)a), (SK_BITS){0});      \
    }

/* ---- Conversions. A level's SK_HALF_low and SK_HALF_high give the halves of a register, of type
 * SK_HALF, and SK_JOIN puts two together. ---- */

#define SK_HALF_OF(which, a) SK_HALF_##which((SK_BITS)(a))

/* `Half` is the type of half a register of floats. */
#define SK_DEFINE_REAL_RESIZING(F, D, Half)                                                        \
    SK_VECTOR sk_##D sk_##D##_from_low_##F(sk_##F a) {                                             \
        return SK_MM(cvtps_pd)((Half)SK_HALF_OF(low, a));                                          \
    }                                                                                              \
    SK_VECTOR sk_##D sk_##D##_from_high_##F(sk_##F a) {                                            \
        return SK_MM(cvtps_pd)((Half)SK_HALF_OF(high, a));                                         \
    }                                                                                              \
    SK_DEFINE_NARROWING(F, D, SK_JOINED(cvtpd_ps, low, high))

#define SK_JOINED(intrinsic, low, high)                                                            \
    SK_JOIN((SK_HALF)SK_MM(intrinsic)(low), (SK_HALF)SK_MM(intrinsic)(high))

/* For SK_DEFINE_WIDENING, from 32-bit integers. */
#define SK_BY_INTRINSIC(V, FROM, which, intrinsic) (sk_##V) SK_MM(intrinsic)(SK_HALF_OF(which, a))

/* The instruction gives the least integer for all that it cannot convert. */
#define SK_DEFINE_INTS_FROM_DOUBLES(I, D)                                                          \
    SK_VECTOR sk_##I sk_wrapped_##I(sk_##D low, sk_##D high) {                                     \
        return (sk_##I)SK_JOINED(cvttpd_epi32, low, high);                                         \
    }                                                                                              \
    SK_VECTOR sk_##D sk_capped_##D(sk_##D a) {                                                     \
        const sk_##D capped = SK_MM(min_pd)(a, sk_splat_##D(INT32_MAX));                           \
        return sk_select_##D(sk_eq_##D(a, a), capped, (sk_##D){0});                                \
    }                                                                                              \
    SK_DEFINE_NARROWING(I, D, sk_wrapped_##I(sk_capped_##D(low), sk_capped_##D(high)))

/* ---- What SSE2 and AVX2 lack, and AVX-512 has instructions for ---- */

/* The exponent of the nearest float, after a clearing that keeps it from rounding up. A negative
 * float's sign makes the subtraction saturate to 0. */
#define SK_DEFINE_CLZ_BY_EXPONENT(F, I, U, Q)                                                      \
    SK_VECTOR sk_##U sk_clz_##U(sk_##U a) {                                                        \
        const sk_##U exponent = (sk_##U)sk_##F##_from_##I((sk_##I)(a & ~(a >> 8))) >> 23;          \
        const SK_BITS zeros = SK_MM(subs_epu16)((SK_BITS)sk_splat_##U(158), (SK_BITS)exponent);    \
        return (sk_##U)SK_MM(min_epi16)(zeros, (SK_BITS)sk_splat_##U(32));                         \
    }                                                                                              \
    SK_VECTOR sk_##Q sk_clz_##Q(sk_##Q a) {                                                        \
        const sk_##Q halves = (sk_##Q)sk_clz_##U((sk_##U)a);                                       \
        const sk_##Q high_is_empty = -(halves >> 37);                                              \
        return (halves >> 32) + (halves & high_is_empty & 63);                                     \
    }

#define SK_DEFINE_CONVERSIONS_32(F, I, U)                                                          \
    SK_DEFINE_CAST(F, I)                                                                           \
    SK_VECTOR sk_##F sk_##F##_from_##U(sk_##U a) {                                                 \
        return sk_##F##_from_##I((sk_##I)(a >> 16)) * 0x1p16F +                                    \
               sk_##F##_from_##I((sk_##I)(a & 0xffff));                                            \
    }                                                                                              \
    SK_VECTOR sk_##I sk_##I##_from_##F(sk_##F a) {                                                 \
        const sk_##I too_large = sk_le_##F(sk_splat_##F(0x1p31F), a);                              \
        return ((sk_##I)SK_MM(cvttps_epi32)(a) ^ too_large) & sk_eq_##F(a, a);                     \
    }                                                                                              \
    SK_VECTOR sk_##U sk_##U##_from_##F(sk_##F a) {                                                 \
        const sk_##F positive = SK_MM(max_ps)(a, (sk_##F){0});                                     \
        const sk_##I small = (sk_##I)SK_MM(cvttps_epi32)(positive);                                \
        const sk_##I large = (sk_##I)SK_MM(cvttps_epi32)(positive - 0x1p31F);                      \
        return (sk_##U)(small | (large & small >> 31) | sk_le_##F(sk_splat_##F(0x1p32F), a));      \
    }

/* An integer below 2^32 in the low bits of the double 2^52 is added to it, and in those of 2^84 is
 * added times 2^32. */
#define SK_PLACED(D, power, bits) ((sk_##D)((__typeof__(bits))sk_splat_##D(power) ^ (bits)))
#define SK_BY_PLACING(V, FROM, which, Q)                                                           \
    (SK_PLACED(V, 0x1p52, sk_##Q##_from_##which##_##FROM(a)) - 0x1p52)
#define SK_CONVERT_LANE(convert, lane) convert(a[lane])

#define SK_DEFINE_CONVERSIONS_64(D, L, Q, H)                                                       \
    SK_VECTOR sk_##D sk_##D##_from_##Q(sk_##Q a) {                                                 \
        const sk_##D high = SK_PLACED(D, 0x1p84, a >> 32) - (0x1p84 + 0x1p52);                     \
        return high + SK_PLACED(D, 0x1p52, a & 0xffffffff);                                        \
    }                                                                                              \
    SK_VECTOR sk_##D sk_##D##_from_##L(sk_##L a) {                                                 \
        const sk_##D high =                                                                        \
            SK_PLACED(D, 0x1p84 + 0x1p63, (sk_##Q)a >> 32) - (0x1p84 + 0x1p63 + 0x1p52);           \
        return high + SK_PLACED(D, 0x1p52, (sk_##Q)a & 0xffffffff);                                \
    }                                                                                              \
    SK_VECTOR sk_##L sk_##L##_from_##D(sk_##D a) {                                                 \
        return (sk_##L){SK_EACH_##H(SK_CONVERT_LANE, sk_i64_from_f64)};                            \
    }                                                                                              \
    SK_VECTOR sk_##Q sk_##Q##_from_##D(sk_##D a) {                                                 \
        return (sk_##Q){SK_EACH_##H(SK_CONVERT_LANE, sk_u64_from_f64)};                            \
    }

/* By way of doubles these would round twice. */
#define SK_FLOAT_OF_LANE(a, lane) (float)(a)[lane]
#define SK_FLOATS_OF_LANES(F, H)                                                                   \
    ((sk_##F){SK_EACH_##H(SK_FLOAT_OF_LANE, low), SK_EACH_##H(SK_FLOAT_OF_LANE, high)})

#define SK_DEFINE_UNSIGNED_RESIZING(U, D, Q)                                                       \
    SK_DEFINE_WIDENING(D, U, SK_BY_PLACING, Q)                                                     \
    SK_VECTOR sk_##Q sk_saturated_##Q(sk_##D a) {                                                  \
        const sk_##D positive = SK_MM(max_pd)(a, (sk_##D){0});                                     \
        return (sk_##Q)(sk_floor_##D(SK_MM(min_pd)(positive, sk_splat_##D(UINT32_MAX))) + 0x1p52); \
    }                                                                                              \
    SK_DEFINE_NARROWING(U, D, sk_##U##_from_##Q(sk_saturated_##Q(low), sk_saturated_##Q(high)))

#define SK_DEFINE_WITHOUT_AVX512(N, H)                                                             \
    SK_DEFINE_TRUNCATIONS(N, H)                                                                    \
    SK_DEFINE_TRUNCATION(m32x##N, m64x##H, N)                                                      \
    SK_DEFINE_CONVERSIONS_32(f32x##N, i32x##N, u32x##N)                                            \
    SK_DEFINE_CONVERSIONS_64(f64x##H, i64x##H, u64x##H, H)                                         \
    SK_DEFINE_UNSIGNED_RESIZING(u32x##N, f64x##H, u64x##H)                                         \
    SK_DEFINE_NARROWING(f32x##N, i64x##H, SK_FLOATS_OF_LANES(f32x##N, H))                          \
    SK_DEFINE_NARROWING(f32x##N, u64x##H, SK_FLOATS_OF_LANES(f32x##N, H))                          \
    SK_DEFINE_CLZ_BY_EXPONENT(f32x##N, i32x##N, u32x##N, u64x##H)                                  \
    SK_DEFINE_ABS_BY_SIGN(i64x##H, 64)                                                             \
    SK_DEFINE_MIN_MAX_BY_SELECT(i64x##H)                                                           \
    SK_DEFINE_MIN_MAX_BY_SELECT(u64x##H)                                                           \
    SK_VECTOR sk_f32x##N sk_rsqrt_estimate_f32x##N(sk_f32x##N a) {                                 \
        return SK_MM(rsqrt_ps)(a);                                                                 \
    }

/* ---- Whole elements. A level's SK_QUADS(f, a, b) joins the 128 bits f(a, b, 0), f(a, b, 1) ...
 * ---- */

SK_FUNCTION __m128i sk_load_quad(const void *p, size_t bytes) {
    if (bytes == 16) {
        return _mm_loadu_si128(p);
    }
    int32_t third;
    __builtin_memcpy(&third, (const char *)p + 8, sizeof third);
    return _mm_unpacklo_epi64(_mm_loadu_si64(p), _mm_cvtsi32_si128(third));
}

SK_FUNCTION __m128i sk_load_pairs(const void *first, const void *second) {
    return _mm_unpacklo_epi64(_mm_loadu_si64(first), _mm_loadu_si64(second));
}

/* Two offsets for each load, since loads are what limits it. */
SK_FUNCTION uint32_t sk_listed_offset(const int32_t *offsets, int lane) {
    uint64_t pair;
    __builtin_memcpy(&pair, offsets + (lane & ~1), sizeof pair);
    __asm__("" : "+r"(pair));
    return (uint32_t)(pair >> lane % 2 * 32);
}

#define SK_QUAD(p, offsets, i)                                                                     \
    (bytes == 8 ? sk_load_pairs((p) + sk_listed_offset(offsets, first + 2 * (i)),                  \
                                (p) + sk_listed_offset(offsets, first + 2 * (i) + 1))              \
                : sk_load_quad((p) + sk_listed_offset(offsets, first + (i)), bytes))

#define SK_DEFINE_COLLECT(V, T, N)                                                                 \
    SK_VECTOR sk_##V sk_collect_##V(const T *p, sk_i32x##N offsets, int first, size_t fields) {    \
        const size_t bytes = fields * sizeof(T);                                                   \
        int32_t list[N];                                                                           \
        sk_store_i32x##N(list, offsets);                                                           \
        __asm__("" : "+m"(list));                                                                  \
        return (sk_##V)SK_QUADS(SK_QUAD, p, list);                                                 \
    }

/* Finishing 128 bits at a time keeps few offsets in registers. */
#define SK_DEFINE_LISTED_QUAD(name, T, Lane, lanes)                                                \
    SK_FUNCTION __m128i sk_listed_quad_##name(const T *p, const int32_t *offsets,                  \
                                              ptrdiff_t quad) {                                    \
        typedef Lane piece __attribute__((vector_size(16)));                                       \
        piece elements = {SK_EACH_##lanes(SK_LISTED_LANE, offsets + quad * (lanes))};              \
        SK_OPAQUE(elements);                                                                       \
        return (__m128i)elements;                                                                  \
    }
#define SK_LISTED_LANE(offsets, lane) p[sk_listed_offset(offsets, lane)]

SK_DEFINE_LISTED_QUAD(f32, float, float, 4)
SK_DEFINE_LISTED_QUAD(i32, int32_t, int32_t, 4)
SK_DEFINE_LISTED_QUAD(u32, uint32_t, uint32_t, 4)
SK_DEFINE_LISTED_QUAD(i8, int8_t, int32_t, 4)
SK_DEFINE_LISTED_QUAD(u8, uint8_t, int32_t, 4)
SK_DEFINE_LISTED_QUAD(i16, int16_t, int32_t, 4)
SK_DEFINE_LISTED_QUAD(u16, uint16_t, int32_t, 4)
SK_DEFINE_LISTED_QUAD(f64, double, double, 2)
SK_DEFINE_LISTED_QUAD(i64, int64_t, int64_t, 2)
SK_DEFINE_LISTED_QUAD(u64, uint64_t, uint64_t, 2)

#define SK_DEFINE_GATHER_BY(name, R, T, lanes)                                                     \
    SK_VECTOR sk_##R##x##lanes sk_gather_by_##name##x##lanes(const T *p, const int32_t *offsets) { \
        return (sk_##R##x##lanes)SK_QUADS(sk_listed_quad_##name, p, offsets);                      \
    }

/* The bytes of four triples, each in a lane, and back. */
#define SK_SPREAD_TRIPLES _mm_setr_epi8(0, 1, 2, -1, 3, 4, 5, -1, 6, 7, 8, -1, 9, 10, 11, -1)
#define SK_CLOSE_TRIPLES _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, -1, -1, -1, -1)

/* ---- 16-bit lanes ---- */

/* For AVX2 and up. `load` fills half a register. */
#define SK_DEFINE_SHORT_WIDENINGS(N, S, load)                                                      \
    SK_VECTOR sk_h16x##S sk_load_i8_as_h16x##S(const int8_t *p) {                                  \
        return (sk_h16x##S)SK_MM(cvtepi8_epi16)(load((const void *)p));                            \
    }                                                                                              \
    SK_VECTOR sk_h16x##S sk_load_u8_as_h16x##S(const uint8_t *p) {                                 \
        return (sk_h16x##S)SK_MM(cvtepu8_epi16)(load((const void *)p));                            \
    }                                                                                              \
    SK_DEFINE_WIDENING(i32x##N, h16x##S, SK_BY_INTRINSIC, cvtepi16_epi32)                          \
    SK_DEFINE_WIDENING(i32x##N, uh16x##S, SK_BY_INTRINSIC, cvtepu16_epi32)                         \
    SK_DEFINE_MIN_MAX(h16x##S, epi16)                                                              \
    SK_DEFINE_MIN_MAX(uh16x##S, epu16)                                                             \
    SK_DEFINE_UNARY(abs, h16x##S, abs_epi16)

/* ---- What every level defines alike, once it has defined the rest ---- */

#define SK_DEFINE_X86(N, H, HalfOfFloats, stream)                                                  \
    SK_DEFINE_X86_REAL(f32x##N, m32x##N, ps)                                                       \
    SK_DEFINE_X86_REAL(f64x##H, m64x##H, pd)                                                       \
    SK_DEFINE_REAL_RESIZING(f32x##N, f64x##H, HalfOfFloats)                                        \
    SK_DEFINE_WIDENING(f64x##H, i32x##N, SK_BY_INTRINSIC, cvtepi32_pd)                             \
    SK_DEFINE_INDIRECT_WIDENINGS(N, H)                                                             \
    SK_DEFINE_INTS_FROM_DOUBLES(i32x##N, f64x##H)                                                  \
    SK_DEFINE_DIV_BY_DOUBLES(i32x##N, f64x##H, sk_wrapped_i32x##N)                                 \
    SK_DEFINE_DIV_BY_DOUBLES(u32x##N, f64x##H, sk_u32x##N##_from_f64x##H)                          \
    SK_DEFINE_DIV_BY_LANE(i64, H)                                                                  \
    SK_DEFINE_DIV_BY_LANE(u64, H)                                                                  \
    SK_DEFINE_MULHI_64(u64x##H)                                                                    \
    SK_DEFINE_SIGNED_MULHI(i64x##H, u64x##H, 64)                                                   \
    SK_DEFINE_POPCOUNTS(u32x##N, u64x##H)                                                          \
    SK_DEFINE_SIGNED_COUNTS(i32x##N, u32x##N)                                                      \
    SK_DEFINE_SIGNED_COUNTS(i64x##H, u64x##H)                                                      \
    SK_DEFINE_COLLECT(f32x##N, float, N)                                                           \
    SK_DEFINE_COLLECT(i32x##N, int32_t, N)                                                         \
    SK_DEFINE_COLLECT(u32x##N, uint32_t, N)                                                        \
    SK_DEFINE_COLLECT(f64x##H, double, N)                                                          \
    SK_DEFINE_COLLECT(i64x##H, int64_t, N)                                                         \
    SK_DEFINE_COLLECT(u64x##H, uint64_t, N)                                                        \
    SK_DEFINE_GATHER_BY(f32, f32, float, N)                                                        \
    SK_DEFINE_GATHER_BY(i32, i32, int32_t, N)                                                      \
    SK_DEFINE_GATHER_BY(u32, u32, uint32_t, N)                                                     \
    SK_DEFINE_GATHER_BY(i8, i32, int8_t, N)                                                        \
    SK_DEFINE_GATHER_BY(u8, i32, uint8_t, N)                                                       \
    SK_DEFINE_GATHER_BY(i16, i32, int16_t, N)                                                      \
    SK_DEFINE_GATHER_BY(u16, i32, uint16_t, N)                                                     \
    SK_DEFINE_GATHER_BY(f64, f64, double, H)                                                       \
    SK_DEFINE_GATHER_BY(i64, i64, int64_t, H)                                                      \
    SK_DEFINE_GATHER_BY(u64, u64, uint64_t, H)                                                     \
    SK_DEFINE_STREAM(f32x##N, float, stream)                                                       \
    SK_DEFINE_STREAM(i32x##N, int32_t, stream)                                                     \
    SK_DEFINE_STREAM(u32x##N, uint32_t, stream)                                                    \
    SK_DEFINE_STREAM(f64x##H, double, stream)                                                      \
    SK_DEFINE_STREAM(i64x##H, int64_t, stream)                                                     \
    SK_DEFINE_STREAM(u64x##H, uint64_t, stream)                                                    \
    SK_DEFINE_NARROW_BY_LANE(i8x##N, int8_t, N, H)                                                 \
    SK_DEFINE_NARROW_BY_LANE(u8x##N, uint8_t, N, H)                                                \
    SK_DEFINE_NARROW_BY_LANE(i16x##N, int16_t, N, H)                                               \
    SK_DEFINE_NARROW_BY_LANE(u16x##N, uint16_t, N, H)

#endif
