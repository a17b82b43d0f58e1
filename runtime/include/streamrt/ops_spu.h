/* The vector operations for the Cell's SPU. This file is C and C++ alike.
 *
 * The intrinsics are macros in C, so a vector literal among their arguments has brackets. What the
 * SPU has no instruction for, such as dividing, is left to the compiler's operators. */
#ifndef STREAMRT_OPS_SPU_H
#define STREAMRT_OPS_SPU_H

#include <spu_intrinsics.h>
#include <stdint.h>

#define SK_SPU

/* The SPU's floats have neither: these bits are just large numbers there. */
#if __FLT_HAS_INFINITY__
#define SK_INFINITY __builtin_inff()
#define SK_NAN __builtin_nanf("")
#else
#define SK_INFINITY 0x1p128F
#define SK_NAN 0x1.8p128F
#endif

/* ---- Quadwords. Loads and stores ignore the low four bits of an address. ---- */

typedef unsigned char sk_quad __attribute__((vector_size(16), may_alias));

static inline sk_quad *sk_quad_at(const void *p, int skip) {
    return (sk_quad *)(((uintptr_t)p + (uintptr_t)skip) & ~(uintptr_t)15);
}

/* A vector that starts with `count` bytes from any address. */
static inline vec_uchar16 sk_load_bytes(const void *p, int count) {
    const vec_uchar16 order = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
    const vec_uint4 offset = (vec_uint4)spu_splats((unsigned char)((uintptr_t)p & 15));
    return spu_shuffle((vec_uchar16)*sk_quad_at(p, 0), (vec_uchar16)*sk_quad_at(p, count - 1),
                       (vec_uchar16)spu_add((vec_uint4)order, offset));
}

/* Stores the first `count` bytes of a vector, and touches no quadword that has none of them. */
static inline void sk_store_bytes(void *p, vec_uchar16 a, int count) {
    const int offset = (int)((uintptr_t)p & 15);
    const uint32_t places = ~(~0U >> count) >> offset;
    const vec_uchar16 turned = spu_rlqwbyte(a, (16 - offset) & 15);
    sk_quad *const first = sk_quad_at(p, 0);
    sk_quad *const last = sk_quad_at(p, count - 1);
    *last = spu_sel((vec_uchar16)*last, turned, spu_maskb((unsigned short)places));
    *first = spu_sel((vec_uchar16)*first, turned, spu_maskb((unsigned short)(places >> 16)));
}

static __attribute__((noinline, unused)) void sk_store_unaligned(void *p, vec_uchar16 a) {
    sk_store_bytes(p, a, 16);
}

static inline void sk_store_quad(void *p, vec_uchar16 a) {
    if (__builtin_expect(((uintptr_t)p & 15) != 0, 0)) {
        sk_store_unaligned(p, a);
    } else {
        *(sk_quad *)p = a;
    }
}

#define SK_LOAD(V, p) (sk_##V) sk_load_bytes(p, 16)
#define SK_STORE(V, p, a) sk_store_quad(p, (vec_uchar16)(a))

/* The number of picks, 2, 4 or 8, tells their type. */
#define SK_NINTH(a, b, c, d, e, f, g, h, ninth, ...) ninth
#define SK_PICKS(...) SK_NINTH(__VA_ARGS__, sk_h16x8, , , , sk_i32x4, , sk_i64x2, )
#define sk_shuffle(a, b, ...) __builtin_shuffle(a, b, ((SK_PICKS(__VA_ARGS__)){__VA_ARGS__}))

#include "ops_portable.h"
#include "ops_shorts.h"

#define SK_VECTOR SK_INLINE

SK_DEFINE_TYPES(4, 2)

/* Lanes of the two operands, as bytes: 0 to 15 are the first's, and 128 gives a zero. */
#define SK_PICK(V, a, b, ...)                                                                      \
    ((sk_##V)spu_shuffle((vec_uchar16)(a), (vec_uchar16)(b), ((vec_uchar16){__VA_ARGS__})))

/* ---- Masks ---- */

SK_DEFINE_LANE_MASK(m32x4, i32x4)
SK_DEFINE_LANE_MASK(m64x2, i64x2)

/* Gathering gives lane 0 the highest bit. */
SK_VECTOR unsigned sk_bits_m32x4(sk_m32x4 mask) {
    return spu_extract(spu_gather((vec_uint4)sk_shuffle(mask, mask, 3, 2, 1, 0)), 0);
}

SK_VECTOR unsigned sk_bits_m64x2(sk_m64x2 mask) {
    return sk_bits_m32x4((sk_m32x4)mask) >> 1 & 3;
}

SK_DEFINE_MASK_TESTS(m32x4, 4)
SK_DEFINE_MASK_TESTS(m64x2, 2)

#define SK_DEFINE_SPU_COMPARISONS(V, In)                                                           \
    SK_VECTOR sk_m32x4 sk_eq_##V(sk_##V a, sk_##V b) {                                             \
        return (sk_m32x4)spu_cmpeq((In)a, (In)b);                                                  \
    }                                                                                              \
    SK_VECTOR sk_m32x4 sk_lt_##V(sk_##V a, sk_##V b) {                                             \
        return (sk_m32x4)spu_cmpgt((In)b, (In)a);                                                  \
    }                                                                                              \
    SK_VECTOR sk_m32x4 sk_ne_##V(sk_##V a, sk_##V b) {                                             \
        return ~sk_eq_##V(a, b);                                                                   \
    }                                                                                              \
    SK_VECTOR sk_m32x4 sk_le_##V(sk_##V a, sk_##V b) {                                             \
        return sk_lt_##V(a, b) | sk_eq_##V(a, b);                                                  \
    }

SK_DEFINE_SPU_COMPARISONS(f32x4, vec_float4)
SK_DEFINE_SPU_COMPARISONS(i32x4, vec_int4)
SK_DEFINE_SPU_COMPARISONS(u32x4, vec_uint4)
SK_DEFINE_COMPARISONS(f64x2, m64x2)
SK_DEFINE_COMPARISONS(i64x2, m64x2)
SK_DEFINE_COMPARISONS(u64x2, m64x2)

#define SK_DEFINE_SPU_SELECT(V, M)                                                                 \
    SK_VECTOR sk_##V sk_select_##V(sk_##M mask, sk_##V a, sk_##V b) {                              \
        return (sk_##V)spu_sel((vec_uint4)b, (vec_uint4)a, (vec_uint4)mask);                       \
    }

SK_DEFINE_SPU_SELECT(f32x4, m32x4)
SK_DEFINE_SPU_SELECT(i32x4, m32x4)
SK_DEFINE_SPU_SELECT(u32x4, m32x4)
SK_DEFINE_SPU_SELECT(f64x2, m64x2)
SK_DEFINE_SPU_SELECT(i64x2, m64x2)
SK_DEFINE_SPU_SELECT(u64x2, m64x2)

/* ---- Conversions. Those from floats saturate. ---- */

SK_VECTOR sk_f32x4 sk_f32x4_from_i32x4(sk_i32x4 a) {
    return spu_convtf((vec_int4)a, 0);
}

SK_VECTOR sk_f32x4 sk_f32x4_from_u32x4(sk_u32x4 a) {
    return spu_convtf((vec_uint4)a, 0);
}

SK_VECTOR sk_i32x4 sk_i32x4_from_f32x4(sk_f32x4 a) {
    return (sk_i32x4)spu_convts(a, 0);
}

SK_VECTOR sk_u32x4 sk_u32x4_from_f32x4(sk_f32x4 a) {
    return (sk_u32x4)spu_convtu(a, 0);
}

SK_DEFINE_CONVERSION_BY_LANE(f64x2, i64x2, (double))
SK_DEFINE_CONVERSION_BY_LANE(f64x2, u64x2, (double))
SK_DEFINE_CONVERSION_BY_LANE(i64x2, f64x2, sk_i64_from_f64)
SK_DEFINE_CONVERSION_BY_LANE(u64x2, f64x2, sk_u64_from_f64)

/* The upper word of a 64-bit lane comes first. */
#define SK_WITH_UPPER(V, FROM, which, upper)                                                       \
    (sk_##V) sk_shuffle(upper, a, SK_FIRST_OF_##which, 4 + SK_FIRST_OF_##which,                    \
                        1 + SK_FIRST_OF_##which, 5 + SK_FIRST_OF_##which)
#define SK_LOWER_WORDS sk_shuffle((sk_u32x4)low, (sk_u32x4)high, 1, 3, 5, 7)

SK_DEFINE_WIDENING(i64x2, i32x4, SK_WITH_UPPER, a >> 31)
SK_DEFINE_WIDENING(u64x2, u32x4, SK_WITH_UPPER, sk_splat_u32x4(0))
SK_DEFINE_WIDENING(m64x2, m32x4, SK_WITH_UPPER, a)
SK_DEFINE_WIDENING(f64x2, f32x4, SK_BY_LANE, (double))
SK_DEFINE_NARROWING(i32x4, i64x2, SK_LOWER_WORDS)
SK_DEFINE_NARROWING(i32x4, u64x2, SK_LOWER_WORDS)
SK_DEFINE_NARROWING(u32x4, i64x2, SK_LOWER_WORDS)
SK_DEFINE_NARROWING(u32x4, u64x2, SK_LOWER_WORDS)
SK_DEFINE_NARROWING(m32x4, m64x2, SK_LOWER_WORDS)
SK_DEFINE_NARROWING_BY_LANE(f32x4, f64x2, (float))
SK_DEFINE_NARROWING_BY_LANE(i32x4, f64x2, sk_i32_from_f64)
SK_DEFINE_NARROWING_BY_LANE(u32x4, f64x2, sk_u32_from_f64)

/* ---- Floats. Their arithmetic truncates, and none of these depends on how it rounds. ---- */

SK_VECTOR sk_f32x4 sk_fma_f32x4(sk_f32x4 a, sk_f32x4 b, sk_f32x4 c) {
    return spu_madd(a, b, c);
}

SK_VECTOR sk_f32x4 sk_with_sign_f32x4(sk_f32x4 size, sk_f32x4 a) {
    return spu_sel(size, a, spu_splats(0x80000000U));
}

/* From 2^23 on, every float is an integer. */
SK_VECTOR sk_f32x4 sk_trunc_f32x4(sk_f32x4 a) {
    const sk_f32x4 whole = sk_with_sign_f32x4(spu_convtf(spu_convts(a, 0), 0), a);
    return spu_sel(a, whole, spu_cmpabsgt(spu_splats(0x1p23F), a));
}

SK_VECTOR sk_f32x4 sk_floor_f32x4(sk_f32x4 a) {
    const sk_f32x4 whole = sk_trunc_f32x4(a);
    return spu_sel(whole, spu_sub(whole, spu_splats(1.0F)), spu_cmpgt(whole, a));
}

SK_VECTOR sk_f32x4 sk_ceil_f32x4(sk_f32x4 a) {
    return -sk_floor_f32x4(-a);
}

/* An odd integer goes up from a half on, and an even one from the float after that. */
SK_VECTOR sk_f32x4 sk_rint_f32x4(sk_f32x4 a) {
    const sk_f32x4 size = sk_abs_f32x4(a);
    const sk_f32x4 whole = sk_trunc_f32x4(size);
    const vec_uint4 odd = spu_and(spu_convtu(whole, 0), spu_splats(1U));
    const sk_f32x4 limit = (sk_f32x4)spu_sub((vec_uint4)spu_splats(0.5F), odd);
    const vec_uint4 rises = spu_cmpgt(spu_sub(size, whole), limit);
    return sk_with_sign_f32x4(spu_sel(whole, spu_add(whole, spu_splats(1.0F)), rises), a);
}

/* The estimate has about 12 bits, and its users count on all of them. Zero's stays as it is. */
SK_VECTOR sk_f32x4 sk_rsqrt_estimate_f32x4(sk_f32x4 a) {
    const sk_f32x4 coarse = spu_rsqrte(a);
    const sk_f32x4 error = spu_nmsub(spu_mul(a, coarse), coarse, spu_splats(1.0F));
    const sk_f32x4 fine = spu_madd(spu_mul(coarse, spu_splats(0.5F)), error, coarse);
    return spu_sel(coarse, fine, spu_cmpabsgt(spu_splats(0.5F), error));
}

/* Truncating leaves an exact root one step short, so the next float is tried too. */
SK_VECTOR sk_f32x4 sk_ordinary_root_f32x4(sk_f32x4 a) {
    const sk_f32x4 inverse = sk_rsqrt_estimate_f32x4(a);
    const sk_f32x4 rough = spu_mul(a, inverse);
    const sk_f32x4 root =
        spu_madd(spu_nmsub(rough, rough, a), spu_mul(inverse, spu_splats(0.5F)), rough);
    const sk_f32x4 next = (sk_f32x4)spu_add((vec_uint4)root, spu_splats(1U));
    return spu_sel(next, root, spu_cmpgt(spu_msub(next, next, a), spu_splats(0.0F)));
}

/* The remainders of a small float would vanish, so it is scaled. Zero and the bits of infinity stay
 * as they are. */
SK_VECTOR sk_f32x4 sk_sqrt_f32x4(sk_f32x4 a) {
    const vec_uint4 small = spu_cmpabsgt(spu_splats(0x1p-64F), a);
    const sk_f32x4 root =
        sk_ordinary_root_f32x4(spu_sel(a, spu_mul(a, spu_splats(0x1p96F)), small));
    const vec_uint4 stays =
        spu_or(spu_cmpeq(a, spu_splats(0.0F)), spu_cmpeq((vec_uint4)a, spu_splats(0x7f800000U)));
    return spu_sel(spu_sel(root, spu_mul(root, spu_splats(0x1p-48F)), small), a, stays);
}

/* The compiler's scalar root, and the rounding of ops_host.h, would differ from these. */
#define sk_sqrt_f32(a) sk_sqrt_f32x4(sk_splat_f32x4(a))[0]
#define sk_rint_f32(a) sk_rint_f32x4(sk_splat_f32x4(a))[0]

/* ---- Doubles ---- */

SK_VECTOR sk_f64x2 sk_fma_f64x2(sk_f64x2 a, sk_f64x2 b, sk_f64x2 c) {
    return spu_madd(a, b, c);
}

SK_DEFINE_UNARY_BY_LANE(sqrt, f64, 2)
SK_DEFINE_UNARY_BY_LANE(rint, f64, 2)
SK_DEFINE_UNARY_BY_LANE(floor, f64, 2)
SK_DEFINE_UNARY_BY_LANE(ceil, f64, 2)
SK_DEFINE_UNARY_BY_LANE(trunc, f64, 2)

/* ---- Integers. The multiplier takes 16 bits. ---- */

SK_VECTOR vec_uint4 sk_low_products(vec_uint4 a, vec_uint4 b) {
    return spu_mulo((vec_ushort8)a, (vec_ushort8)b);
}

SK_VECTOR sk_u32x4 sk_mulhi_u32x4(sk_u32x4 x, sk_u32x4 y) {
    const vec_uint4 a = (vec_uint4)x;
    const vec_uint4 b = (vec_uint4)y;
    const vec_uint4 a_high = spu_rlmask(a, -16);
    const vec_uint4 b_high = spu_rlmask(b, -16);
    const vec_uint4 first =
        spu_add(sk_low_products(a_high, b), spu_rlmask(sk_low_products(a, b), -16));
    const vec_uint4 second =
        spu_add(sk_low_products(a, b_high), spu_and(first, spu_splats(0xffffU)));
    return (sk_u32x4)spu_add(sk_low_products(a_high, b_high),
                             spu_add(spu_rlmask(first, -16), spu_rlmask(second, -16)));
}

SK_VECTOR sk_u32x4 sk_popcount_u32x4(sk_u32x4 a) {
    const vec_uint4 bytes = (vec_uint4)spu_cntb((vec_uchar16)a);
    const vec_uint4 pairs = spu_add(bytes, spu_sl(bytes, 8U));
    return (sk_u32x4)spu_rlmask(spu_add(pairs, spu_sl(pairs, 16U)), -24);
}

SK_VECTOR sk_u32x4 sk_clz_u32x4(sk_u32x4 a) {
    return (sk_u32x4)spu_cntlz((vec_uint4)a);
}

SK_DEFINE_SIGNED_MULHI(i32x4, u32x4, 32)
SK_DEFINE_ABS_BY_SIGN(i32x4, 32)
SK_DEFINE_MIN_MAX_BY_SELECT(i32x4)
SK_DEFINE_MIN_MAX_BY_SELECT(u32x4)
SK_DEFINE_DIV_BY_LANE(i32, 4)
SK_DEFINE_DIV_BY_LANE(u32, 4)

/* ---- Memory ---- */

/* Loading repeats each element over its lane, and shifts it down as type R. */
#define SK_DEFINE_SPU_BYTES(V, R, T)                                                               \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        const vec_uchar16 a = sk_load_bytes(p, 4);                                                 \
        return (sk_i32x4)(SK_PICK(R, a, a, 0, 0, 0, 0, 1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3) >> 24); \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        sk_store_bytes(p, SK_PICK(quad, a, a, 3, 7, 11, 15), 4);                                   \
    }

#define SK_DEFINE_SPU_SHORTS(V, R, T)                                                              \
    SK_VECTOR sk_i32x4 sk_load_##V(const T *p) {                                                   \
        const vec_uchar16 a = sk_load_bytes(p, 8);                                                 \
        return (sk_i32x4)(SK_PICK(R, a, a, 0, 1, 0, 1, 2, 3, 2, 3, 4, 5, 4, 5, 6, 7, 6, 7) >> 16); \
    }                                                                                              \
    SK_VECTOR void sk_store_##V(T *p, sk_i32x4 a) {                                                \
        sk_store_bytes(p, SK_PICK(quad, a, a, 2, 3, 6, 7, 10, 11, 14, 15), 8);                     \
    }

SK_DEFINE_SPU_BYTES(i8x4, i32x4, int8_t)
SK_DEFINE_SPU_BYTES(u8x4, u32x4, uint8_t)
SK_DEFINE_SPU_SHORTS(i16x4, i32x4, int16_t)
SK_DEFINE_SPU_SHORTS(u16x4, u32x4, uint16_t)

SK_DEFINE_PORTABLE

/* ---- 16-bit lanes ---- */

SK_DEFINE_SHORT_TYPES(8)

SK_VECTOR sk_uh16x8 sk_load_doubled_bytes(const void *p) {
    const vec_uchar16 a = sk_load_bytes(p, 8);
    return SK_PICK(uh16x8, a, a, 0, 0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6, 7, 7);
}

SK_VECTOR sk_h16x8 sk_load_i8_as_h16x8(const int8_t *p) {
    return (sk_h16x8)sk_load_doubled_bytes(p) >> 8;
}

SK_VECTOR sk_h16x8 sk_load_u8_as_h16x8(const uint8_t *p) {
    return (sk_h16x8)(sk_load_doubled_bytes(p) >> 8);
}

SK_VECTOR void sk_store_u8_as_h16x8(uint8_t *p, sk_h16x8 a) {
    sk_store_bytes(p, SK_PICK(quad, a, a, 1, 3, 5, 7, 9, 11, 13, 15), 8);
}

#define SK_DOUBLED_low 0, 0, 1, 1, 2, 2, 3, 3
#define SK_DOUBLED_high 4, 4, 5, 5, 6, 6, 7, 7
#define SK_BY_DOUBLING(V, FROM, which, As)                                                         \
    (sk_##V)((sk_##As)sk_shuffle(a, a, SK_DOUBLED_##which) >> 16)

SK_DEFINE_WIDENING(i32x4, h16x8, SK_BY_DOUBLING, i32x4)
SK_DEFINE_WIDENING(i32x4, uh16x8, SK_BY_DOUBLING, u32x4)
SK_DEFINE_NARROWING(h16x8, i32x4,
                    sk_shuffle((sk_h16x8)low, (sk_h16x8)high, 1, 3, 5, 7, 9, 11, 13, 15))
SK_DEFINE_BITWISE_SELECT(h16x8, h16x8)
SK_DEFINE_BITWISE_SELECT(uh16x8, h16x8)
SK_DEFINE_SHORTS(8)
SK_DEFINE_MIN_MAX_BY_SELECT(h16x8)
SK_DEFINE_MIN_MAX_BY_SELECT(uh16x8)
SK_DEFINE_ABS_BY_SIGN(h16x8, 16)

#endif
