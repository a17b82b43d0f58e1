/* The vector operations for AVX-512: F, VL, BW, DQ and CD. A mask has one bit for each lane. */
#ifndef STREAMRT_OPS_AVX512_H
#define STREAMRT_OPS_AVX512_H

#include "ops_x86.h"

#if SK_PICK_INTRINSICS && !defined(_IMMINTRIN_H_INCLUDED)
#define _IMMINTRIN_H_INCLUDED
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <avx512fintrin.h>
#include <avx512cdintrin.h>
#include <avx512vlintrin.h>
#include <avx512bwintrin.h>
#include <avx512dqintrin.h>
// clang-format on
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

#define SK_AVX512 __attribute__((target("avx2,fma,avx512f,avx512vl,avx512bw,avx512dq,avx512cd")))

#define SK_VECTOR SK_INLINE SK_AVX512
#define SK_MM(name) _mm512_##name
#define SK_BITS __m512i
#define SK_HALF __m256i
#define SK_HALF_low _mm512_castsi512_si256
#define SK_HALF_high(a) _mm512_extracti64x4_epi64(a, 1)
#define SK_JOIN(low, high) _mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1)
#define SK_QUADS(f, a, b)                                                                          \
    _mm512_inserti32x4(                                                                            \
        _mm512_inserti32x4(_mm512_inserti32x4(_mm512_castsi128_si512(f(a, b, 0)), f(a, b, 1), 1),  \
                           f(a, b, 2), 2),                                                         \
        f(a, b, 3), 3)

/* Without optimisation, gcc's intrinsics are macros that pass masks as signed. */
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wsign-conversion"

SK_DEFINE_TYPES(16, 8)

/* ---- Masks ---- */

/* gcc 12 may spill a widened mask as 16 bits and read it back as 32, so it is widened only from an
 * ordinary register. The tests of a mask look at no bit above its lanes. */
#define SK_DEFINE_AVX512_MASK(M, lanes)                                                            \
    typedef __mmask##lanes sk_##M;                                                                 \
    SK_VECTOR unsigned sk_bits_##M(sk_##M mask) {                                                  \
        if (!__builtin_constant_p(mask))                                                           \
            __asm__("" : "+r"(mask));                                                              \
        return mask;                                                                               \
    }                                                                                              \
    SK_VECTOR int32_t sk_tally_##M(sk_##M mask) {                                                  \
        return __builtin_popcount(sk_bits_##M(mask));                                              \
    }                                                                                              \
    SK_VECTOR sk_##M sk_splat_##M(bool a) {                                                        \
        return (sk_##M)(a ? -1 : 0);                                                               \
    }                                                                                              \
    SK_VECTOR sk_##M sk_not_##M(sk_##M mask) {                                                     \
        return (sk_##M) ~mask;                                                                     \
    }                                                                                              \
    SK_DEFINE_BITWISE_SELECT(M, M)                                                                 \
    SK_DEFINE_MASK_TESTS_FROM(M, lanes, mask)

SK_DEFINE_AVX512_MASK(m32x16, 16)
SK_DEFINE_AVX512_MASK(m64x8, 8)

SK_VECTOR sk_m64x8 sk_m64x8_from_low_m32x16(sk_m32x16 mask) {
    return (sk_m64x8)mask;
}

SK_VECTOR sk_m64x8 sk_m64x8_from_high_m32x16(sk_m32x16 mask) {
    return (sk_m64x8)(mask >> 8);
}

SK_DEFINE_NARROWING(m32x16, m64x8, _mm512_kunpackb(high, low))

/* ---- What every type has. `Register` is its intrinsics' type, `order` their suffix where the sign
 * matters, and `width` the bits of a lane. ---- */

#define SK_DEFINE_AVX512_COMPARISON(name, predicate, V, M, Register, order)                        \
    SK_VECTOR sk_##M sk_##name##_##V(sk_##V a, sk_##V b) {                                         \
        return _mm512_##predicate##_##order##_mask((Register)a, (Register)b);                      \
    }

#define SK_DEFINE_AVX512_TYPE(V, I, M, T, Register, s, order, width)                               \
    SK_DEFINE_AVX512_COMPARISON(eq, cmpeq, V, M, Register, order)                                  \
    SK_DEFINE_AVX512_COMPARISON(ne, cmpneq, V, M, Register, order)                                 \
    SK_DEFINE_AVX512_COMPARISON(lt, cmplt, V, M, Register, order)                                  \
    SK_DEFINE_AVX512_COMPARISON(le, cmple, V, M, Register, order)                                  \
    SK_VECTOR sk_##V sk_select_##V(sk_##M mask, sk_##V a, sk_##V b) {                              \
        return (sk_##V)_mm512_mask_mov_##s((Register)b, mask, (Register)a);                        \
    }                                                                                              \
    SK_VECTOR sk_##V sk_permute_##V(sk_##V a, sk_##I picks) {                                      \
        return (sk_##V)_mm512_permutexvar_##s((__m512i)picks, (Register)a);                        \
    }                                                                                              \
    SK_VECTOR sk_##V sk_compress_##V(sk_##V a, sk_##M mask) {                                      \
        return (sk_##V)_mm512_mask_compress_##s((Register)a, mask, (Register)a);                   \
    }                                                                                              \
    SK_VECTOR sk_##V sk_load_masked_##V(const T *p, sk_##M mask) {                                 \
        return (sk_##V)_mm512_maskz_loadu_##s(mask, p);                                            \
    }                                                                                              \
    SK_VECTOR void sk_store_masked_##V(T *p, sk_##V a, sk_##M mask) {                              \
        _mm512_mask_storeu_##s(p, mask, (Register)a);                                              \
    }                                                                                              \
    SK_VECTOR sk_##V sk_gather_##V(const T *p, sk_##M mask, sk_##I offsets) {                      \
        /* Told that the mask is full, gcc makes each gather wait for the last one's result. */    \
        __asm__("" : "+k"(mask));                                                                  \
        return (sk_##V)_mm512_mask_i##width##gather_##s((Register){0}, mask, (__m512i)offsets, p,  \
                                                        sizeof(T));                                \
    }                                                                                              \
    SK_VECTOR void sk_scatter_##V(T *p, sk_##M mask, sk_##I offsets, sk_##V a) {                   \
        _mm512_mask_i##width##scatter_##s(p, mask, (__m512i)offsets, (Register)a, sizeof(T));      \
    }

#define SK_GATHER_HALF_512(which)                                                                  \
    _mm512_mask_i64gather_epi32((__m256i){0}, sk_m64x8_from_##which##_m32x16(mask),                \
                                (__m512i)(which), p, 4)

#define SK_DEFINE_AVX512_32(V, T, Register, s, order)                                              \
    SK_DEFINE_AVX512_TYPE(V, i32x16, m32x16, T, Register, s, order, 32)                            \
    SK_VECTOR sk_##V sk_gather_far_##V(const T *p, sk_m32x16 mask, sk_i64x8 low, sk_i64x8 high) {  \
        return (sk_##V)SK_JOIN(SK_GATHER_HALF_512(low), SK_GATHER_HALF_512(high));                 \
    }

SK_DEFINE_AVX512_32(f32x16, float, __m512, ps, ps)
SK_DEFINE_AVX512_32(i32x16, int32_t, __m512i, epi32, epi32)
SK_DEFINE_AVX512_32(u32x16, uint32_t, __m512i, epi32, epu32)
SK_DEFINE_AVX512_TYPE(f64x8, i64x8, m64x8, double, __m512d, pd, pd, 64)
SK_DEFINE_AVX512_TYPE(i64x8, i64x8, m64x8, int64_t, __m512i, epi64, epi64, 64)
SK_DEFINE_AVX512_TYPE(u64x8, i64x8, m64x8, uint64_t, __m512i, epi64, epu64, 64)

/* ---- Arithmetic ---- */

SK_VECTOR sk_f32x16 sk_rsqrt_estimate_f32x16(sk_f32x16 a) {
    return _mm512_rsqrt14_ps(a);
}

#define SK_DEFINE_SCALE(V, T, S, packed, single)                                                   \
    SK_VECTOR sk_##V sk_scale_##V(sk_##V a, sk_##V b) {                                            \
        return _mm512_scalef_##packed(a, b);                                                       \
    }                                                                                              \
    SK_VECTOR S sk_scale_##T(S a, S b) {                                                           \
        return _mm_scalef_##single(_mm_set_##single(a), _mm_set_##single(b))[0];                   \
    }

SK_DEFINE_SCALE(f32x16, f32, float, ps, ss)
SK_DEFINE_SCALE(f64x8, f64, double, pd, sd)

SK_VECTOR sk_u32x16 sk_high_halves_u32x16(sk_u64x8 even, sk_u64x8 odd) {
    return (sk_u32x16)_mm512_mask_shuffle_epi32((__m512i)odd, 0x5555, (__m512i)even, _MM_PERM_DDBB);
}

SK_DEFINE_ROUNDING_AND_FMA(f32x16, roundscale, ps)
SK_DEFINE_ROUNDING_AND_FMA(f64x8, roundscale, pd)
SK_DEFINE_UNARY(abs, i32x16, abs_epi32)
SK_DEFINE_UNARY(abs, i64x8, abs_epi64)
SK_DEFINE_UNARY(clz, u32x16, lzcnt_epi32)
SK_DEFINE_UNARY(clz, u64x8, lzcnt_epi64)
SK_DEFINE_MIN_MAX(i32x16, epi32)
SK_DEFINE_MIN_MAX(u32x16, epu32)
SK_DEFINE_MIN_MAX(i64x8, epi64)
SK_DEFINE_MIN_MAX(u64x8, epu64)
SK_DEFINE_MULHI_32(i32x16, u32x16, u64x8, epi32)
SK_DEFINE_MULHI_32(u32x16, u32x16, u64x8, epu32)
SK_DEFINE_BYTE_COUNTS(u32x16, _mm512_broadcast_i32x4)

/* ---- Conversions ---- */

/* For what they cannot convert, the instructions give the least signed integer, or the greatest
 * unsigned one. The maximum with zero also turns NaN into zero. */
#define SK_DEFINE_AVX512_CONVERSIONS(V, I, U, s, width, end)                                       \
    SK_VECTOR sk_##V sk_##V##_from_##I(sk_##I a) {                                                 \
        return _mm512_cvtepi##width##_##s((__m512i)a);                                             \
    }                                                                                              \
    SK_VECTOR sk_##V sk_##V##_from_##U(sk_##U a) {                                                 \
        return _mm512_cvtepu##width##_##s((__m512i)a);                                             \
    }                                                                                              \
    SK_VECTOR sk_##I sk_##I##_from_##V(sk_##V a) {                                                 \
        const sk_##I whole = (sk_##I)_mm512_maskz_cvtt##s##_epi##width(sk_eq_##V(a, a), a);        \
        return sk_select_##I(sk_le_##V(sk_splat_##V(end), a), sk_splat_##I(INT##width##_MAX),      \
                             whole);                                                               \
    }                                                                                              \
    SK_VECTOR sk_##U sk_##U##_from_##V(sk_##V a) {                                                 \
        return (sk_##U)_mm512_cvtt##s##_epu##width(_mm512_max_##s(a, (sk_##V){0}));                \
    }

SK_DEFINE_AVX512_CONVERSIONS(f32x16, i32x16, u32x16, ps, 32, 0x1p31F)
SK_DEFINE_AVX512_CONVERSIONS(f64x8, i64x8, u64x8, pd, 64, 0x1p63)

SK_DEFINE_WIDENING(i64x8, i32x16, SK_BY_INTRINSIC, cvtepi32_epi64)
SK_DEFINE_WIDENING(u64x8, u32x16, SK_BY_INTRINSIC, cvtepu32_epi64)
SK_DEFINE_WIDENING(f64x8, u32x16, SK_BY_INTRINSIC, cvtepu32_pd)

SK_DEFINE_TRUNCATIONS(16, 8)
SK_DEFINE_NARROWING(f32x16, i64x8, SK_JOINED(cvtepi64_ps, (__m512i)low, (__m512i)high))
SK_DEFINE_NARROWING(f32x16, u64x8, SK_JOINED(cvtepu64_ps, (__m512i)low, (__m512i)high))
SK_DEFINE_NARROWING(u32x16, f64x8,
                    SK_JOINED(cvttpd_epu32, _mm512_max_pd(low, (sk_f64x8){0}),
                              _mm512_max_pd(high, (sk_f64x8){0})))

/* ---- Narrow memory, which fills `part` bits of a register ---- */

#define SK_DEFINE_AVX512_NARROW(V, T, s, order, part, mm)                                          \
    SK_VECTOR sk_i32x16 sk_load_##V(const T *p) {                                                  \
        return (sk_i32x16)_mm512_cvt##order##_epi32(mm##_loadu_si##part((const void *)p));         \
    }                                                                                              \
    SK_VECTOR sk_i32x16 sk_load_masked_##V(const T *p, sk_m32x16 mask) {                           \
        const __m512i loaded = _mm512_maskz_loadu_##s(mask, p);                                    \
        return (sk_i32x16)_mm512_cvt##order##_epi32(_mm512_castsi512_si##part(loaded));            \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x16 a) {                                               \
        mm##_storeu_si##part((void *)p, _mm512_cvtepi32_##s((__m512i)a));                          \
    }                                                                                              \
    SK_VECTOR void sk_store_masked_##V(T *p, sk_i32x16 a, sk_m32x16 mask) {                        \
        _mm512_mask_cvtepi32_storeu_##s(p, mask, (__m512i)a);                                      \
    }

SK_DEFINE_AVX512_NARROW(i8x16, int8_t, epi8, epi8, 128, _mm)
SK_DEFINE_AVX512_NARROW(u8x16, uint8_t, epi8, epu8, 128, _mm)
SK_DEFINE_AVX512_NARROW(i16x16, int16_t, epi16, epi16, 256, _mm256)
SK_DEFINE_AVX512_NARROW(u16x16, uint16_t, epi16, epu16, 256, _mm256)

SK_DEFINE_X86(16, 8, __m256, _mm512_stream_si512)
SK_DEFINE_TRANSPOSES(16, 8, SK_AVX512)

SK_VECTOR sk_i32x16 sk_load_triples_i32x16(const uint8_t *p) {
    const sk_i32x16 bytes = (sk_i32x16)_mm512_maskz_loadu_epi32(0x0fff, p);
    const sk_i32x16 quads =
        sk_shuffle(bytes, bytes, 0, 1, 2, 2, 3, 4, 5, 5, 6, 7, 8, 8, 9, 10, 11, 11);
    return (sk_i32x16)_mm512_shuffle_epi8((__m512i)quads,
                                          _mm512_broadcast_i32x4(SK_SPREAD_TRIPLES));
}

SK_VECTOR void sk_store_triples_i32x16(uint8_t *p, sk_i32x16 a) {
    const sk_i32x16 closed =
        (sk_i32x16)_mm512_shuffle_epi8((__m512i)a, _mm512_broadcast_i32x4(SK_CLOSE_TRIPLES));
    _mm512_mask_storeu_epi32(
        p, 0x0fff,
        (__m512i)sk_shuffle(closed, closed, 0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 3, 7, 11, 15));
}

SK_DEFINE_WORDS(16)

/* ---- 16-bit lanes ---- */

SK_DEFINE_SHORT_TYPES(32)
SK_DEFINE_SHORT_WIDENINGS(16, 32, _mm256_loadu_si256)
SK_DEFINE_NARROWING(h16x32, i32x16,
                    sk_shuffle((sk_h16x32)low, (sk_h16x32)high, SK_EACH_32(SK_EVEN, 0)))

SK_VECTOR void sk_store_u8_as_h16x32(uint8_t *p, sk_h16x32 a) {
    _mm256_storeu_si256((void *)p, _mm512_cvtepi16_epi8((__m512i)a));
}

SK_DEFINE_SHORTS(32)

/* The lanes of `low` from number `first` on, and then those of `high`. */
#define sk_slide(low, high, first)                                                                 \
    (__typeof__(low))_mm512_alignr_epi32((__m512i)(high), (__m512i)(low),                          \
                                         (first) * (int)sizeof((low)[0]) / 4)

#pragma GCC diagnostic pop

#include "ops_x86_end.h"

#endif
