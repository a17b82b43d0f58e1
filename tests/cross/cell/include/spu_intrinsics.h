/* The SPU's intrinsics on AltiVec, from GCC's own spu2vmx.h, with its gaps filled. C++ only. */
#ifndef SPE_MODEL_SPU_INTRINSICS_H
#define SPE_MODEL_SPU_INTRINSICS_H
#pragma GCC system_header

#include <altivec.h>

#include <spu2vmx.h>

#include "spe_model.h"

/* Its vec_double2 is a vector of integers in disguise, and its multiply-add rounds twice. */
typedef double spe_model_doubles __attribute__((vector_size(16)));

static inline spe_model_doubles spu_madd(spe_model_doubles a, spe_model_doubles b,
                                         spe_model_doubles c) {
    return (spe_model_doubles){__builtin_fma(a[0], b[0], c[0]), __builtin_fma(a[1], b[1], c[1])};
}

/* The emulator's estimates are exact, which would hide a missing step of refinement. */
static inline vec_float4 spe_model_estimate(vec_float4 exact) {
    return (vec_float4)((vec_uint4)exact & ~0x7ffU);
}

#undef spu_re
#undef spu_rsqrte
#define spu_re(a) spe_model_estimate(vec_re(a))
#define spu_rsqrte(a) spe_model_estimate(vec_rsqrte(a))

/* gcc 12 can crash on a comparison of floats that it has turned round, so this hides them. */
static inline vec_uint4 spe_model_cmpgt(vec_float4 a, vec_float4 b) {
    vec_uint4 mask;
    __asm__("vcmpgtfp %0, %1, %2" : "=v"(mask) : "v"(a), "v"(b));
    return mask;
}

template <typename V> static inline auto spe_model_cmpgt(V a, V b) {
    return spu_cmpgt(a, b);
}

#define spu_cmpgt spe_model_cmpgt
#define spu_cmpabsgt(a, b) spe_model_cmpgt(vec_abs(a), vec_abs(b))

/* AltiVec always rounds to nearest. With this macro, floats go one lane at a time through the
 * scalar unit, which the model then sets to truncate, as an SPU does. So it truncates doubles too.
 */
#ifdef SPE_MODEL_TRUNCATES
static inline vec_float4 spe_model_madd(vec_float4 a, vec_float4 b, vec_float4 c) {
    return (vec_float4){__builtin_fmaf(a[0], b[0], c[0]), __builtin_fmaf(a[1], b[1], c[1]),
                        __builtin_fmaf(a[2], b[2], c[2]), __builtin_fmaf(a[3], b[3], c[3])};
}

static inline vec_float4 spe_model_add(vec_float4 a, vec_float4 b) {
    return spe_model_madd(a, spu_splats(1.0F), b);
}

static inline vec_float4 spe_model_sub(vec_float4 a, vec_float4 b) {
    return spe_model_add(a, -b);
}

template <typename V> static inline V spe_model_madd(V a, V b, V c) {
    return spu_madd(a, b, c);
}

template <typename V> static inline V spe_model_add(V a, V b) {
    return spu_add(a, b);
}

template <typename V> static inline V spe_model_sub(V a, V b) {
    return spu_sub(a, b);
}

typedef vec_float4 spe_model_floats;

template <typename V> static inline spe_model_floats spe_model_convtf(V a) {
    const spe_model_floats lanes = {(float)a[0], (float)a[1], (float)a[2], (float)a[3]};
    return lanes;
}

#undef spu_convtf
#define spu_convtf(a, scale) (spe_model_convtf(a) / (float)(1 << (scale)))
#define spu_add spe_model_add
#define spu_sub spe_model_sub
#define spu_madd spe_model_madd
#define spu_msub(a, b, c) spe_model_madd(a, b, -(c))
#define spu_nmsub(a, b, c) spe_model_madd(-(a), b, c)
#endif

/* Its product loses the sign of a zero. */
#define spu_mul(a, b) spu_madd(a, b, spu_splats(-0.0F))

/* spu-gcc has none of AltiVec's own. */
#undef vec_min
#undef vec_max
#undef vec_perm
#undef vec_ld
#undef vec_st
#pragma GCC poison vec_min vec_max vec_perm vec_ld vec_st

extern "C" __attribute__((used)) const int spe_model_traits = 0
#ifdef SPE_MODEL_TRUNCATES
                                                              | SPE_MODEL_TRUNCATING
#endif
#ifndef __OPTIMIZE__
                                                              | SPE_MODEL_UNOPTIMISED
#endif
    ;

/* The model calls the program's main by this name. */
extern "C" int spe_model_main(unsigned long long, unsigned long long, unsigned long long);
#define main spe_model_main

#endif
