/* The vector operations for SSE2. */
#ifndef STREAMRT_OPS_SSE_H
#define STREAMRT_OPS_SSE_H

#include "ops_x86.h"

#define SK_SSE __attribute__((target("sse2")))

#define SK_VECTOR SK_INLINE SK_SSE
#define SK_MM(name) _mm_##name
#define SK_BITS __m128i
#define SK_HALF __m128i
#define SK_HALF_low(a) (a)
#define SK_HALF_high(a) _mm_shuffle_epi32(a, 0xee)
#define SK_JOIN _mm_unpacklo_epi64
#define SK_QUADS(f, a, b) f(a, b, 0)

SK_DEFINE_TYPES(4, 2)

/* ---- Masks ---- */

SK_DEFINE_LANE_MASK(m32x4, i32x4)
SK_DEFINE_LANE_MASK(m64x2, i64x2)

SK_VECTOR unsigned sk_bits_m32x4(sk_m32x4 mask) {
    return (unsigned)_mm_movemask_ps((__m128)mask);
}

SK_VECTOR unsigned sk_bits_m64x2(sk_m64x2 mask) {
    return (unsigned)_mm_movemask_pd((__m128d)mask);
}

SK_DEFINE_MASK_TESTS(m32x4, 4)
SK_DEFINE_MASK_TESTS(m64x2, 2)

SK_DEFINE_BITWISE_SELECT(f32x4, m32x4)
SK_DEFINE_BITWISE_SELECT(i32x4, m32x4)
SK_DEFINE_BITWISE_SELECT(u32x4, m32x4)
SK_DEFINE_BITWISE_SELECT(f64x2, m64x2)
SK_DEFINE_BITWISE_SELECT(i64x2, m64x2)
SK_DEFINE_BITWISE_SELECT(u64x2, m64x2)

SK_DEFINE_COMPARISONS(f32x4, m32x4)
SK_DEFINE_COMPARISONS(i32x4, m32x4)
SK_DEFINE_COMPARISONS(u32x4, m32x4)
SK_DEFINE_COMPARISONS(f64x2, m64x2)

/* SSE2 cannot compare 64-bit lanes. The top bit of `less` is that of a - b where the top bits of a
 * and b agree, and else that of `decider`. */
#define SK_DEFINE_SSE_COMPARISONS(V, decider)                                                      \
    SK_VECTOR sk_m64x2 sk_eq_##V(sk_##V a, sk_##V b) {                                             \
        const sk_m32x4 halves = sk_eq_i32x4((sk_i32x4)a, (sk_i32x4)b);                             \
        return (sk_m64x2)(halves & sk_shuffle(halves, halves, 1, 0, 3, 2));                        \
    }                                                                                              \
    SK_VECTOR sk_m64x2 sk_lt_##V(sk_##V a, sk_##V b) {                                             \
        const sk_##V less = sk_select_##V((sk_m64x2)(a ^ b), decider, sk_sub_##V(a, b));           \
        return (sk_i64x2)less >> 63;                                                               \
    }                                                                                              \
    SK_VECTOR sk_m64x2 sk_ne_##V(sk_##V a, sk_##V b) {                                             \
        return ~sk_eq_##V(a, b);                                                                   \
    }                                                                                              \
    SK_VECTOR sk_m64x2 sk_le_##V(sk_##V a, sk_##V b) {                                             \
        return ~sk_lt_##V(b, a);                                                                   \
    }

SK_DEFINE_SSE_COMPARISONS(i64x2, a)
SK_DEFINE_SSE_COMPARISONS(u64x2, b)

/* ---- Arithmetic ---- */

/* From `whole` on, every real is an integer, so adding it rounds. */
#define SK_DEFINE_SSE_ROUNDING(V, M, whole)                                                        \
    SK_VECTOR sk_##V sk_with_sign_##V(sk_##V size, sk_##V a) {                                     \
        return (sk_##V)((sk_##M)size | ((sk_##M)a ^ (sk_##M)sk_abs_##V(a)));                       \
    }                                                                                              \
    SK_VECTOR sk_##V sk_rint_##V(sk_##V a) {                                                       \
        const sk_##V size = sk_abs_##V(a);                                                         \
        const sk_##V limit = sk_splat_##V(whole);                                                  \
        const sk_##V shift = (sk_##V)(sk_lt_##V(size, limit) & (sk_##M)limit);                     \
        return sk_with_sign_##V(size + shift - shift, a);                                          \
    }                                                                                              \
    SK_VECTOR sk_##V sk_floor_##V(sk_##V a) {                                                      \
        const sk_##V nearest = sk_rint_##V(a);                                                     \
        return nearest - (sk_##V)(sk_lt_##V(a, nearest) & (sk_##M)sk_splat_##V(1));                \
    }                                                                                              \
    SK_VECTOR sk_##V sk_ceil_##V(sk_##V a) {                                                       \
        return -sk_floor_##V(-a);                                                                  \
    }                                                                                              \
    SK_VECTOR sk_##V sk_trunc_##V(sk_##V a) {                                                      \
        return sk_with_sign_##V(sk_floor_##V(sk_abs_##V(a)), a);                                   \
    }

SK_DEFINE_SSE_ROUNDING(f32x4, m32x4, 0x1p23F)
SK_DEFINE_SSE_ROUNDING(f64x2, m64x2, 0x1p52)

SK_VECTOR sk_u32x4 sk_high_halves_u32x4(sk_u64x2 even, sk_u64x2 odd) {
    return (sk_u32x4)(even >> 32 | (odd & 0xffffffff00000000));
}

SK_VECTOR sk_u32x4 sk_byte_counts_u32x4(sk_u32x4 a) {
    const sk_u32x4 pairs = a - (a >> 1 & 0x55555555);
    const sk_u32x4 nibbles = (pairs & 0x33333333) + (pairs >> 2 & 0x33333333);
    return (nibbles + (nibbles >> 4)) & 0x0f0f0f0f;
}

SK_DEFINE_ABS_BY_SIGN(i32x4, 32)
SK_DEFINE_MIN_MAX_BY_SELECT(i32x4)
SK_DEFINE_MIN_MAX_BY_SELECT(u32x4)
SK_DEFINE_MULHI_32(u32x4, u32x4, u64x2, epu32)
SK_DEFINE_SIGNED_MULHI(i32x4, u32x4, 32)

/* ---- Widening ---- */

#define SK_UNPACK_low _mm_unpacklo_epi32
#define SK_UNPACK_high _mm_unpackhi_epi32
#define SK_BY_UNPACKING(V, FROM, which, upper)                                                     \
    (sk_##V) SK_UNPACK_##which((__m128i)a, (__m128i)(upper))

SK_DEFINE_WIDENING(i64x2, i32x4, SK_BY_UNPACKING, a >> 31)
SK_DEFINE_WIDENING(u64x2, u32x4, SK_BY_UNPACKING, _mm_setzero_si128())
SK_DEFINE_WIDENING(m64x2, m32x4, SK_BY_UNPACKING, a)

/* ---- Memory ---- */

/* Loading repeats each element over its lane, and shifts it down as type R. */
#define SK_DEFINE_SSE_BYTES(V, R, T)                                                               \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        int32_t four;                                                                              \
        __builtin_memcpy(&four, p, sizeof four);                                                   \
        const __m128i twice = _mm_unpacklo_epi8(_mm_cvtsi32_si128(four), _mm_cvtsi32_si128(four)); \
        return (sk_i32x4)((sk_##R)_mm_unpacklo_epi16(twice, twice) >> 24);                         \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        const __m128i shorts = _mm_packs_epi32((__m128i)(a & 0xff), (__m128i)(a & 0xff));          \
        const int32_t four = _mm_cvtsi128_si32(_mm_packus_epi16(shorts, shorts));                  \
        __builtin_memcpy(p, &four, sizeof four);                                                   \
    }                                                                                              \
    SK_DEFINE_MASKED_BY_LANE(V, i32x4, m32x4, T)

#define SK_DEFINE_SSE_SHORTS(V, R, T)                                                              \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        const __m128i four = _mm_loadu_si64(p);                                                    \
        return (sk_i32x4)((sk_##R)_mm_unpacklo_epi16(four, four) >> 16);                           \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        const __m128i in_range = (__m128i)(sk_shl_by_i32x4(a, 16) >> 16);                          \
        _mm_storeu_si64(p, _mm_packs_epi32(in_range, in_range));                                   \
    }                                                                                              \
    SK_DEFINE_MASKED_BY_LANE(V, i32x4, m32x4, T)

#define SK_DEFINE_SSE_MEMORY(V, I, M, T, lanes)                                                    \
    SK_DEFINE_MASKED_BY_LANE(V, V, M, T)                                                           \
    SK_DEFINE_GATHER_BY_LANE(V, V, I, M, T, lanes)                                                 \
    SK_DEFINE_SCATTER_BY_LANE(V, V, I, M, T)

SK_DEFINE_SSE_BYTES(i8x4, i32x4, int8_t)
SK_DEFINE_SSE_BYTES(u8x4, u32x4, uint8_t)
SK_DEFINE_SSE_SHORTS(i16x4, i32x4, int16_t)
SK_DEFINE_SSE_SHORTS(u16x4, u32x4, uint16_t)
SK_DEFINE_SSE_MEMORY(f32x4, i32x4, m32x4, float, 4)
SK_DEFINE_SSE_MEMORY(i32x4, i32x4, m32x4, int32_t, 4)
SK_DEFINE_SSE_MEMORY(u32x4, i32x4, m32x4, uint32_t, 4)
SK_DEFINE_SSE_MEMORY(f64x2, i64x2, m64x2, double, 2)
SK_DEFINE_SSE_MEMORY(i64x2, i64x2, m64x2, int64_t, 2)
SK_DEFINE_SSE_MEMORY(u64x2, i64x2, m64x2, uint64_t, 2)
SK_DEFINE_FAR_GATHER_BY_LANE(f32x4, f32x4, float, 4, 2)
SK_DEFINE_FAR_GATHER_BY_LANE(i32x4, i32x4, int32_t, 4, 2)
SK_DEFINE_FAR_GATHER_BY_LANE(u32x4, u32x4, uint32_t, 4, 2)

SK_DEFINE_WITHOUT_AVX512(4, 2)
SK_DEFINE_X86(4, 2, __m128, _mm_stream_si128)
SK_DEFINE_TRANSPOSES(4, 2, SK_SSE)

SK_VECTOR sk_i32x4 sk_load_triples_i32x4(const uint8_t *p) {
    sk_i32x4 words = {0};
    for (ptrdiff_t i = 0; i < 4; i++) {
        words[i] = p[3 * i] | p[3 * i + 1] << 8 | p[3 * i + 2] << 16;
    }
    return words;
}

SK_VECTOR void sk_store_triples_i32x4(uint8_t *p, sk_i32x4 a) {
    for (int i = 0; i < 12; i++) {
        p[i] = (uint8_t)(a[i / 3] >> i % 3 * 8);
    }
}

SK_DEFINE_WORDS(4)

/* ---- 16-bit lanes ---- */

SK_DEFINE_SHORT_TYPES(8)

SK_VECTOR sk_h16x8 sk_load_i8_as_h16x8(const int8_t *p) {
    return (sk_h16x8)_mm_unpacklo_epi8((__m128i){0}, _mm_loadu_si64(p)) >> 8;
}

SK_VECTOR sk_h16x8 sk_load_u8_as_h16x8(const uint8_t *p) {
    return (sk_h16x8)_mm_unpacklo_epi8(_mm_loadu_si64(p), (__m128i){0});
}

SK_VECTOR void sk_store_u8_as_h16x8(uint8_t *p, sk_h16x8 a) {
    _mm_storeu_si64(p, _mm_packus_epi16((__m128i)(a & 0xff), (__m128i){0}));
}

#define SK_DOUBLE_UP_low _mm_unpacklo_epi16
#define SK_DOUBLE_UP_high _mm_unpackhi_epi16
#define SK_BY_SHIFTING(V, FROM, which, As)                                                         \
    (sk_##V)((sk_##As)SK_DOUBLE_UP_##which((__m128i)a, (__m128i)a) >> 16)

SK_DEFINE_WIDENING(i32x4, h16x8, SK_BY_SHIFTING, i32x4)
SK_DEFINE_WIDENING(i32x4, uh16x8, SK_BY_SHIFTING, u32x4)
SK_DEFINE_NARROWING(h16x8, i32x4,
                    _mm_packs_epi32((__m128i)(sk_shl_by_i32x4(low, 16) >> 16),
                                    (__m128i)(sk_shl_by_i32x4(high, 16) >> 16)))

SK_VECTOR sk_uh16x8 sk_min_uh16x8(sk_uh16x8 a, sk_uh16x8 b) {
    return a - (sk_uh16x8)_mm_subs_epu16((__m128i)a, (__m128i)b);
}

SK_VECTOR sk_uh16x8 sk_max_uh16x8(sk_uh16x8 a, sk_uh16x8 b) {
    return b + (sk_uh16x8)_mm_subs_epu16((__m128i)a, (__m128i)b);
}

SK_DEFINE_MIN_MAX(h16x8, epi16)
SK_DEFINE_ABS_BY_SIGN(h16x8, 16)
SK_DEFINE_SHORTS(8)

#include "ops_x86_end.h"

#endif
