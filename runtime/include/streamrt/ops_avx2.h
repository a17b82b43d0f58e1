/* The vector operations for AVX2 with FMA. */
#ifndef STREAMRT_OPS_AVX2_H
#define STREAMRT_OPS_AVX2_H

#include "ops_x86.h"

/* Most of gcc's <immintrin.h> is of no use here, and slow to read. */
#if SK_PICK_INTRINSICS && !defined(_IMMINTRIN_H_INCLUDED)
#define _IMMINTRIN_H_INCLUDED
// clang-format off
#include <smmintrin.h>
#include <avxintrin.h>
#include <avx2intrin.h>
#include <fmaintrin.h>
// clang-format on
#undef _IMMINTRIN_H_INCLUDED
#else
#include <immintrin.h>
#endif

#define SK_AVX2 __attribute__((target("avx2,fma")))

#define SK_VECTOR SK_INLINE SK_AVX2
#define SK_MM(name) _mm256_##name
#define SK_BITS __m256i
#define SK_HALF __m128i
#define SK_HALF_low _mm256_castsi256_si128
#define SK_HALF_high(a) _mm256_extracti128_si256(a, 1)
#define SK_JOIN _mm256_setr_m128i
#define SK_QUADS(f, a, b) SK_JOIN(f(a, b, 0), f(a, b, 1))

SK_DEFINE_TYPES(8, 4)

/* ---- Masks ---- */

SK_DEFINE_LANE_MASK(m32x8, i32x8)
SK_DEFINE_LANE_MASK(m64x4, i64x4)

SK_VECTOR unsigned sk_bits_m32x8(sk_m32x8 mask) {
    return (unsigned)_mm256_movemask_ps((__m256)mask);
}

SK_VECTOR unsigned sk_bits_m64x4(sk_m64x4 mask) {
    return (unsigned)_mm256_movemask_pd((__m256d)mask);
}

SK_DEFINE_MASK_TESTS(m32x8, 8)
SK_DEFINE_MASK_TESTS(m64x4, 4)

/* `Reals` is the register of reals with V's lanes. */
#define SK_DEFINE_AVX2_CHOICE(V, M, Reals, s)                                                      \
    SK_DEFINE_COMPARISONS(V, M)                                                                    \
    SK_VECTOR sk_##V sk_select_##V(sk_##M mask, sk_##V a, sk_##V b) {                              \
        return (sk_##V)_mm256_blendv_##s((Reals)b, (Reals)a, (Reals)mask);                         \
    }

SK_DEFINE_AVX2_CHOICE(f32x8, m32x8, __m256, ps)
SK_DEFINE_AVX2_CHOICE(i32x8, m32x8, __m256, ps)
SK_DEFINE_AVX2_CHOICE(u32x8, m32x8, __m256, ps)
SK_DEFINE_AVX2_CHOICE(f64x4, m64x4, __m256d, pd)
SK_DEFINE_AVX2_CHOICE(i64x4, m64x4, __m256d, pd)
SK_DEFINE_AVX2_CHOICE(u64x4, m64x4, __m256d, pd)

/* ---- Arithmetic ---- */

SK_VECTOR sk_u32x8 sk_high_halves_u32x8(sk_u64x4 even, sk_u64x4 odd) {
    return (sk_u32x8)_mm256_blend_epi32((__m256i)(even >> 32), (__m256i)odd, 0xaa);
}

SK_DEFINE_ROUNDING_AND_FMA(f32x8, round, ps)
SK_DEFINE_ROUNDING_AND_FMA(f64x4, round, pd)
SK_DEFINE_UNARY(abs, i32x8, abs_epi32)
SK_DEFINE_MIN_MAX(i32x8, epi32)
SK_DEFINE_MIN_MAX(u32x8, epu32)
SK_DEFINE_MULHI_32(i32x8, u32x8, u64x4, epi32)
SK_DEFINE_MULHI_32(u32x8, u32x8, u64x4, epu32)
SK_DEFINE_BYTE_COUNTS(u32x8, _mm256_broadcastsi128_si256)

SK_DEFINE_WIDENING(i64x4, i32x8, SK_BY_INTRINSIC, cvtepi32_epi64)
SK_DEFINE_WIDENING(u64x4, u32x8, SK_BY_INTRINSIC, cvtepu32_epi64)
SK_DEFINE_WIDENING(m64x4, m32x8, SK_BY_INTRINSIC, cvtepi32_epi64)

/* ---- Memory ---- */

/* The low 16 bits of each lane, of which `keep` says how many may be set. */
SK_VECTOR __m128i sk_shorts_i32x8(sk_i32x8 a, int32_t keep) {
    return _mm_packus_epi32(SK_HALF_OF(low, a & keep), SK_HALF_OF(high, a & keep));
}

#define SK_DEFINE_AVX2_BYTES(V, T, s)                                                              \
    SK_VECTOR sk_i32x8 sk_load_##V(const T *p) {                                                   \
        return (sk_i32x8)_mm256_cvt##s##_epi32(_mm_loadu_si64(p));                                 \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x8 a) {                                                \
        const __m128i shorts = sk_shorts_i32x8(a, 0xff);                                           \
        _mm_storeu_si64(p, _mm_packus_epi16(shorts, shorts));                                      \
    }                                                                                              \
    SK_DEFINE_MASKED_BY_LANE(V, i32x8, m32x8, T)

#define SK_DEFINE_AVX2_SHORTS(V, T, s)                                                             \
    SK_VECTOR sk_i32x8 sk_load_##V(const T *p) {                                                   \
        return (sk_i32x8)_mm256_cvt##s##_epi32(_mm_loadu_si128((const void *)p));                  \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x8 a) {                                                \
        _mm_storeu_si128((void *)p, sk_shorts_i32x8(a, 0xffff));                                   \
    }                                                                                              \
    SK_DEFINE_MASKED_BY_LANE(V, i32x8, m32x8, T)

/* A masked store is slow on AMD's processors. Scalar loads beat the gather instruction there, and
 * on many of Intel's, unless they need a mask. */
#define SK_DEFINE_AVX2_MEMORY(V, I, M, T, lanes, Reals, s, gather)                                 \
    SK_VECTOR sk_##V sk_load_masked_##V(const T *p, sk_##M mask) {                                 \
        return (sk_##V)_mm256_maskload_##s((const void *)p, (__m256i)mask);                        \
    }                                                                                              \
    SK_VECTOR void sk_store_masked_##V(T *p, sk_##V a, sk_##M mask) {                              \
        if (sk_all_##M(mask)) {                                                                    \
            sk_store_##V(p, a);                                                                    \
        } else {                                                                                   \
            _mm256_maskstore_##s((void *)p, (__m256i)mask, (Reals)a);                              \
        }                                                                                          \
    }                                                                                              \
    SK_VECTOR sk_##V sk_gather_##V(const T *p, sk_##M mask, sk_##I offsets) {                      \
        if (SK_KNOWN(sk_all_##M(mask))) {                                                          \
            return (sk_##V){SK_EACH_##lanes(SK_GATHER_LANE, offsets)};                             \
        }                                                                                          \
        return (sk_##V)_mm256_mask_##gather##_##s((Reals){0}, (const void *)p, (__m256i)offsets,   \
                                                  (Reals)mask, sizeof(T));                         \
    }                                                                                              \
    SK_DEFINE_SCATTER_BY_LANE(V, V, I, M, T)

#define SK_GATHER_HALF(which)                                                                      \
    (__m128i) _mm256_mask_i64gather_ps((__m128){0}, (const void *)p, (__m256i)(which),             \
                                       (__m128)SK_HALF_OF(which, mask), 4)

#define SK_DEFINE_AVX2_MEMORY_32(V, T)                                                             \
    SK_DEFINE_AVX2_MEMORY(V, i32x8, m32x8, T, 8, __m256, ps, i32gather)                            \
    SK_VECTOR sk_##V sk_permute_##V(sk_##V a, sk_i32x8 picks) {                                    \
        return (sk_##V)_mm256_permutevar8x32_ps((__m256)a, (__m256i)picks);                        \
    }                                                                                              \
    SK_VECTOR sk_##V sk_gather_far_##V(const T *p, sk_m32x8 mask, sk_i64x4 low, sk_i64x4 high) {   \
        return (sk_##V)SK_JOIN(SK_GATHER_HALF(low), SK_GATHER_HALF(high));                         \
    }

#define SK_DEFINE_AVX2_MEMORY_64(V, T)                                                             \
    SK_DEFINE_AVX2_MEMORY(V, i64x4, m64x4, T, 4, __m256d, pd, i64gather)

SK_DEFINE_AVX2_BYTES(i8x8, int8_t, epi8)
SK_DEFINE_AVX2_BYTES(u8x8, uint8_t, epu8)
SK_DEFINE_AVX2_SHORTS(i16x8, int16_t, epi16)
SK_DEFINE_AVX2_SHORTS(u16x8, uint16_t, epu16)
SK_DEFINE_AVX2_MEMORY_32(f32x8, float)
SK_DEFINE_AVX2_MEMORY_32(i32x8, int32_t)
SK_DEFINE_AVX2_MEMORY_32(u32x8, uint32_t)
SK_DEFINE_AVX2_MEMORY_64(f64x4, double)
SK_DEFINE_AVX2_MEMORY_64(i64x4, int64_t)
SK_DEFINE_AVX2_MEMORY_64(u64x4, uint64_t)

/* The numbers of the 32-bit lanes that a mask has, side by side. The table has those of four lanes,
 * a hexadecimal digit for each. */
SK_VECTOR __m256i sk_chosen_lanes(__m256 mask) {
    static const uint16_t digits[16] = {0x0, 0x0,  0x1,  0x10,  0x2,  0x20,  0x21,  0x210,
                                        0x3, 0x30, 0x31, 0x310, 0x32, 0x320, 0x321, 0x3210};
    const unsigned bits = (unsigned)_mm256_movemask_ps(mask);
    const unsigned high = (digits[bits >> 4] + 0x4444U) << 4 * __builtin_popcount(bits & 15);
    return _mm256_srlv_epi32(_mm256_set1_epi32((int)(digits[bits & 15] | high)),
                             _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28));
}

#define SK_DEFINE_AVX2_COMPRESS(V, M)                                                              \
    SK_VECTOR sk_##V sk_compress_##V(sk_##V a, sk_##M mask) {                                      \
        return (sk_##V)_mm256_permutevar8x32_ps((__m256)a, sk_chosen_lanes((__m256)mask));         \
    }

#define SK_DEFINE_AVX2_COMPRESSES(width, lanes)                                                    \
    SK_DEFINE_AVX2_COMPRESS(f##width##x##lanes, m##width##x##lanes)                                \
    SK_DEFINE_AVX2_COMPRESS(i##width##x##lanes, m##width##x##lanes)                                \
    SK_DEFINE_AVX2_COMPRESS(u##width##x##lanes, m##width##x##lanes)                                \
    SK_VECTOR int32_t sk_tally_m##width##x##lanes(sk_m##width##x##lanes mask) {                    \
        return __builtin_popcount(sk_bits_m##width##x##lanes(mask));                               \
    }

SK_DEFINE_AVX2_COMPRESSES(32, 8)
SK_DEFINE_AVX2_COMPRESSES(64, 4)

SK_DEFINE_WITHOUT_AVX512(8, 4)
SK_DEFINE_X86(8, 4, __m128, _mm256_stream_si256)
SK_DEFINE_TRANSPOSES(8, 4, SK_AVX2)

SK_VECTOR sk_i32x8 sk_load_triples_i32x8(const uint8_t *p) {
    const __m256i halves = SK_JOIN(_mm_loadu_si128((const void *)p),
                                   _mm_srli_si128(_mm_loadu_si128((const void *)(p + 8)), 4));
    return (sk_i32x8)_mm256_shuffle_epi8(halves, _mm256_broadcastsi128_si256(SK_SPREAD_TRIPLES));
}

SK_VECTOR void sk_store_triples_i32x8(uint8_t *p, sk_i32x8 a) {
    const sk_i32x8 closed =
        (sk_i32x8)_mm256_shuffle_epi8((__m256i)a, _mm256_broadcastsi128_si256(SK_CLOSE_TRIPLES));
    const sk_i32x8 bytes = sk_shuffle(closed, closed, 0, 1, 2, 4, 5, 6, 3, 7);
    _mm_storeu_si128((void *)p, SK_HALF_OF(low, bytes));
    _mm_storeu_si64(p + 16, SK_HALF_OF(high, bytes));
}

SK_DEFINE_WORDS(8)

/* ---- 16-bit lanes ---- */

SK_DEFINE_SHORT_TYPES(16)
SK_DEFINE_SHORT_WIDENINGS(8, 16, _mm_loadu_si128)
SK_DEFINE_NARROWING(h16x16, i32x8,
                    _mm256_permute4x64_epi64(_mm256_packus_epi32((__m256i)(low & 0xffff),
                                                                 (__m256i)(high & 0xffff)),
                                             0xd8))

SK_VECTOR void sk_store_u8_as_h16x16(uint8_t *p, sk_h16x16 a) {
    _mm_storeu_si128((void *)p,
                     _mm_packus_epi16(SK_HALF_OF(low, a & 0xff), SK_HALF_OF(high, a & 0xff)));
}

SK_DEFINE_SHORTS(16)

#include "ops_x86_end.h"

#endif
