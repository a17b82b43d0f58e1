/* The vector operations for AArch64. */
#ifndef STREAMRT_OPS_NEON_H
#define STREAMRT_OPS_NEON_H

#if !defined(__aarch64__) || defined(__AARCH64EB__)
#error "this module was compiled with -target=neon, which needs a C compiler for AArch64"
#endif

#include "ops_portable.h"
#include "ops_shorts.h"

#include <arm_neon.h>

/* Every AArch64 processor has NEON. gcc's first scheduling would undo the order of a register
 * tile, and make it spill. */
#define SK_NEON
#ifndef __clang__
#pragma GCC optimize("no-schedule-insns")
#endif

#define SK_VECTOR SK_INLINE

SK_DEFINE_TYPES(4, 2)

/* `In` is the type that the intrinsic takes. */
#define SK_DEFINE_NEON_1(name, V, In, intrinsic)                                                   \
    SK_VECTOR sk_##V sk_##name##_##V(sk_##V a) {                                                   \
        return (sk_##V)intrinsic((In)a);                                                           \
    }

#define SK_DEFINE_NEON_MIN_MAX(V, In, s)                                                           \
    SK_VECTOR sk_##V sk_min_##V(sk_##V a, sk_##V b) {                                              \
        return (sk_##V)vminq_##s((In)a, (In)b);                                                    \
    }                                                                                              \
    SK_VECTOR sk_##V sk_max_##V(sk_##V a, sk_##V b) {                                              \
        return (sk_##V)vmaxq_##s((In)a, (In)b);                                                    \
    }

/* A compiler may take it that its own abs never gets the least integer. */
#define SK_DEFINE_ABS_BY_NEGATING(I)                                                               \
    SK_VECTOR sk_##I sk_abs_##I(sk_##I a) {                                                        \
        return sk_max_##I(a, sk_neg_##I(a));                                                       \
    }

/* ---- Masks ---- */

/* A pairwise maximum is quicker than one across all lanes, or than the bits. */
#define SK_DEFINE_NEON_MASK(M, I, U, In, s)                                                        \
    SK_DEFINE_LANE_MASK(M, I)                                                                      \
    SK_VECTOR unsigned sk_bits_##M(sk_##M mask) {                                                  \
        const sk_##U weights = sk_splat_##U(1) << sk_lanes_##U();                                  \
        return (unsigned)vaddvq_##s((In)((sk_##U)mask & weights));                                 \
    }                                                                                              \
    SK_VECTOR bool sk_any_##M(sk_##M mask) {                                                       \
        return ((sk_u64x2)vpmaxq_u32((uint32x4_t)mask, (uint32x4_t)mask))[0] != 0;                 \
    }                                                                                              \
    SK_VECTOR bool sk_all_##M(sk_##M mask) {                                                       \
        const sk_i64x2 halves = (sk_i64x2)mask;                                                    \
        if (SK_KNOWN((halves[0] & halves[1]) == -1)) {                                             \
            return true;                                                                           \
        }                                                                                          \
        return ((sk_i64x2)vpminq_u32((uint32x4_t)mask, (uint32x4_t)mask))[0] == -1;                \
    }                                                                                              \
    SK_VECTOR int sk_first_##M(sk_##M mask) {                                                      \
        return __builtin_ctz(sk_bits_##M(mask));                                                   \
    }                                                                                              \
    SK_VECTOR bool sk_extract_##M(sk_##M mask, int lane) {                                         \
        return sk_bits_##M(mask) >> lane & 1;                                                      \
    }

SK_DEFINE_NEON_MASK(m32x4, i32x4, u32x4, uint32x4_t, u32)
SK_DEFINE_NEON_MASK(m64x2, i64x2, u64x2, uint64x2_t, u64)

/* clang turns a choice between a real and a constant into fminnm, which keeps a signalling NaN. */
#ifdef __clang__
#define SK_HIDE_FROM_CLANG(mask) SK_OPAQUE(mask)
#else
#define SK_HIDE_FROM_CLANG(mask) (void)(mask)
#endif

#define SK_DEFINE_NEON_CHOICE(V, M)                                                                \
    SK_DEFINE_COMPARISONS(V, M)                                                                    \
    SK_VECTOR sk_##V sk_select_##V(sk_##M mask, sk_##V a, sk_##V b) {                              \
        SK_HIDE_FROM_CLANG(mask);                                                                  \
        return (sk_##V)vbslq_u32((uint32x4_t)mask, (uint32x4_t)a, (uint32x4_t)b);                  \
    }

SK_DEFINE_NEON_CHOICE(f32x4, m32x4)
SK_DEFINE_NEON_CHOICE(i32x4, m32x4)
SK_DEFINE_NEON_CHOICE(u32x4, m32x4)
SK_DEFINE_NEON_CHOICE(f64x2, m64x2)
SK_DEFINE_NEON_CHOICE(i64x2, m64x2)
SK_DEFINE_NEON_CHOICE(u64x2, m64x2)

/* ---- Reals ---- */

#define SK_DEFINE_NEON_REAL(V, In, s)                                                              \
    SK_DEFINE_NEON_1(sqrt, V, In, vsqrtq_##s)                                                      \
    SK_DEFINE_NEON_1(rint, V, In, vrndnq_##s)                                                      \
    SK_DEFINE_NEON_1(floor, V, In, vrndmq_##s)                                                     \
    SK_DEFINE_NEON_1(ceil, V, In, vrndpq_##s)                                                      \
    SK_DEFINE_NEON_1(trunc, V, In, vrndq_##s)                                                      \
    SK_VECTOR sk_##V sk_fma_##V(sk_##V a, sk_##V b, sk_##V c) {                                    \
        return (sk_##V)vfmaq_##s((In)c, (In)a, (In)b);                                             \
    }

SK_DEFINE_NEON_REAL(f32x4, float32x4_t, f32)
SK_DEFINE_NEON_REAL(f64x2, float64x2_t, f64)

/* The instruction gives 8 bits, and one step doubles them. The square of the estimate overflows
 * for the least subnormals, which then give infinity, as zero does. */
SK_VECTOR sk_f32x4 sk_rsqrt_estimate_f32x4(sk_f32x4 a) {
    const float32x4_t coarse = vrsqrteq_f32((float32x4_t)a);
    const float32x4_t step = vrsqrtsq_f32((float32x4_t)a, vmulq_f32(coarse, coarse));
    return (sk_f32x4)vmulq_f32(coarse, vabsq_f32(step));
}

/* ---- Integers ---- */

#define SK_DEFINE_NEON_MULHI(V, In, s)                                                             \
    SK_VECTOR sk_##V sk_mulhi_##V(sk_##V a, sk_##V b) {                                            \
        return (sk_##V)vuzp2q_##s((In)vmull_##s(vget_low_##s((In)a), vget_low_##s((In)b)),         \
                                  (In)vmull_high_##s((In)a, (In)b));                               \
    }

SK_DEFINE_NEON_MULHI(i32x4, int32x4_t, s32)
SK_DEFINE_NEON_MULHI(u32x4, uint32x4_t, u32)
SK_DEFINE_NEON_MIN_MAX(i32x4, int32x4_t, s32)
SK_DEFINE_NEON_MIN_MAX(u32x4, uint32x4_t, u32)
SK_DEFINE_ABS_BY_NEGATING(i32x4)
SK_DEFINE_NEON_1(clz, u32x4, uint32x4_t, vclzq_u32)

SK_VECTOR sk_u32x4 sk_popcount_u32x4(sk_u32x4 a) {
    return (sk_u32x4)vpaddlq_u16(vpaddlq_u8(vcntq_u8((uint8x16_t)a)));
}

/* ---- Conversions. Those from reals saturate, and give 0 for NaN. ---- */

#define SK_DEFINE_NEON_CONVERSION(V, FROM, In, intrinsic)                                          \
    SK_VECTOR sk_##V sk_##V##_from_##FROM(sk_##FROM a) {                                           \
        SK_OPAQUE(a); /* a compiler may fold the conversion of a constant by C's rules */          \
        return (sk_##V)intrinsic((In)a);                                                           \
    }

SK_DEFINE_CAST(f32x4, i32x4)
SK_DEFINE_CAST(f32x4, u32x4)
SK_DEFINE_CAST(f64x2, i64x2)
SK_DEFINE_CAST(f64x2, u64x2)
SK_DEFINE_NEON_CONVERSION(i32x4, f32x4, float32x4_t, vcvtq_s32_f32)
SK_DEFINE_NEON_CONVERSION(u32x4, f32x4, float32x4_t, vcvtq_u32_f32)
SK_DEFINE_NEON_CONVERSION(i64x2, f64x2, float64x2_t, vcvtq_s64_f64)
SK_DEFINE_NEON_CONVERSION(u64x2, f64x2, float64x2_t, vcvtq_u64_f64)

#define SK_DEFINE_NEON_WIDENING(V, FROM, In, widen, s)                                             \
    SK_VECTOR sk_##V sk_##V##_from_low_##FROM(sk_##FROM a) {                                       \
        return (sk_##V)widen##_##s(vget_low_##s((In)a));                                           \
    }                                                                                              \
    SK_VECTOR sk_##V sk_##V##_from_high_##FROM(sk_##FROM a) {                                      \
        return (sk_##V)widen##_##s(vget_high_##s((In)a));                                          \
    }

SK_DEFINE_NEON_WIDENING(i64x2, i32x4, int32x4_t, vmovl, s32)
SK_DEFINE_NEON_WIDENING(m64x2, m32x4, int32x4_t, vmovl, s32)
SK_DEFINE_NEON_WIDENING(u64x2, u32x4, uint32x4_t, vmovl, u32)
SK_DEFINE_NEON_WIDENING(f64x2, f32x4, float32x4_t, vcvt_f64, f32)

SK_DEFINE_TRUNCATIONS(4, 2)
SK_DEFINE_TRUNCATION(m32x4, m64x2, 4)
SK_DEFINE_NARROWING(f32x4, f64x2,
                    vcvt_high_f32_f64(vcvt_f32_f64((float64x2_t)low), (float64x2_t)high))
SK_DEFINE_NARROWING(i32x4, f64x2,
                    vqmovn_high_s64(vqmovn_s64((int64x2_t)sk_i64x2_from_f64x2(low)),
                                    (int64x2_t)sk_i64x2_from_f64x2(high)))
SK_DEFINE_NARROWING(u32x4, f64x2,
                    vqmovn_high_u64(vqmovn_u64((uint64x2_t)sk_u64x2_from_f64x2(low)),
                                    (uint64x2_t)sk_u64x2_from_f64x2(high)))

/* ---- Memory ---- */

/* `w` is the suffix of 16-bit lanes of the same sign as `s`. */
#define SK_DEFINE_NEON_BYTES(V, T, s, w)                                                           \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        uint32_t four;                                                                             \
        __builtin_memcpy(&four, p, sizeof four);                                                   \
        return (sk_i32x4)vmovl_##w(vget_low_##w(vmovl_##s(vcreate_##s(four))));                    \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        const uint8x8_t shorts = (uint8x8_t)vmovn_u32((uint32x4_t)a);                              \
        const uint32_t four = vget_lane_u32((uint32x2_t)vuzp1_u8(shorts, shorts), 0);              \
        __builtin_memcpy(p, &four, sizeof four);                                                   \
    }

#define SK_DEFINE_NEON_SHORTS(V, T, s)                                                             \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        uint64_t four;                                                                             \
        __builtin_memcpy(&four, p, sizeof four);                                                   \
        return (sk_i32x4)vmovl_##s(vcreate_##s(four));                                             \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        const uint16x4_t four = vmovn_u32((uint32x4_t)a);                                          \
        __builtin_memcpy(p, &four, sizeof four);                                                   \
    }

SK_DEFINE_NEON_BYTES(i8x4, int8_t, s8, s16)
SK_DEFINE_NEON_BYTES(u8x4, uint8_t, u8, u16)
SK_DEFINE_NEON_SHORTS(i16x4, int16_t, s16)
SK_DEFINE_NEON_SHORTS(u16x4, uint16_t, u16)

/* An index past the table picks zero. */
SK_VECTOR sk_i32x4 sk_load_triples_i32x4(const uint8_t *p) {
    uint32_t last;
    __builtin_memcpy(&last, p + 8, sizeof last);
    const uint8x16_t picks = {0, 1, 2, 16, 3, 4, 5, 16, 6, 7, 8, 16, 9, 10, 11, 16};
    return (sk_i32x4)vqtbl1q_u8(vcombine_u8(vld1_u8(p), vcreate_u8(last)), picks);
}

SK_VECTOR void sk_store_triples_i32x4(uint8_t *p, sk_i32x4 a) {
    const uint8x16_t picks = {0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14};
    const uint8x16_t bytes = vqtbl1q_u8((uint8x16_t)a, picks);
    const uint32_t last = ((sk_u32x4)bytes)[2];
    vst1_u8(p, vget_low_u8(bytes));
    __builtin_memcpy(p + 8, &last, sizeof last);
}

SK_DEFINE_PORTABLE
SK_DEFINE_WORDS(4)
SK_DEFINE_TRANSPOSES(4, 2, SK_NEON)

SK_VECTOR sk_i32x4 sk_wrapped_i32x4(sk_f64x2 low, sk_f64x2 high) {
    return sk_i32x4_from_i64x2(sk_i64x2_from_f64x2(low), sk_i64x2_from_f64x2(high));
}

SK_DEFINE_DIV_BY_DOUBLES(i32x4, f64x2, sk_wrapped_i32x4)
SK_DEFINE_DIV_BY_DOUBLES(u32x4, f64x2, sk_u32x4_from_f64x2)

/* ---- 16-bit lanes ---- */

SK_DEFINE_SHORT_TYPES(8)

SK_VECTOR sk_h16x8 sk_load_i8_as_h16x8(const int8_t *p) {
    return (sk_h16x8)vmovl_s8(vld1_s8(p));
}

SK_VECTOR sk_h16x8 sk_load_u8_as_h16x8(const uint8_t *p) {
    return (sk_h16x8)vmovl_u8(vld1_u8(p));
}

SK_VECTOR void sk_store_u8_as_h16x8(uint8_t *p, sk_h16x8 a) {
    vst1_u8(p, vmovn_u16((uint16x8_t)a));
}

SK_DEFINE_NEON_WIDENING(i32x4, h16x8, int16x8_t, vmovl, s16)
SK_DEFINE_NEON_WIDENING(i32x4, uh16x8, uint16x8_t, vmovl, u16)
SK_DEFINE_NARROWING(h16x8, i32x4, vuzp1q_s16((int16x8_t)low, (int16x8_t)high))
SK_DEFINE_NEON_MIN_MAX(h16x8, int16x8_t, s16)
SK_DEFINE_NEON_MIN_MAX(uh16x8, uint16x8_t, u16)
SK_DEFINE_ABS_BY_NEGATING(h16x8)
SK_DEFINE_SHORTS(8)

#undef SK_VECTOR

#endif
