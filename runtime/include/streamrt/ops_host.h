/* What ops_scalar.h needs from a C compiler: gcc or clang. */
#ifndef STREAMRT_OPS_HOST_H
#define STREAMRT_OPS_HOST_H

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(__ASSOCIATIVE_MATH__) ||             \
    defined(__RECIPROCAL_MATH__) || defined(__NO_SIGNED_ZEROS__)
#error "compile kernels without -ffast-math, -ffinite-math-only and the like; streamcc has -fast"
#endif
#if __FLT_EVAL_METHOD__ == 2
#error "kernels cannot use x87 arithmetic; compile them with -msse2 -mfpmath=sse"
#endif

/* clang has no macro for the lesser of those flags, but refuses this pragma under them. */
#if defined(__clang__) && defined(__x86_64__)
#pragma float_control(except, on, push) /* compile kernels without -ffast-math and the like */
#pragma float_control(pop)
#elif defined(__clang__) && __clang_major__ >= 14
/* Elsewhere it may ignore the pragma. Only those flags let it prove one of these equalities. */
void sk_refuse_flags(void)
    __attribute__((error("compile kernels without -ffast-math and the like")));
__attribute__((used)) static void sk_probe_flags(float a) {
    if (__builtin_constant_p(__builtin_bit_cast(int, a + 0.0F) == __builtin_bit_cast(int, a)) ||
        __builtin_constant_p(__builtin_bit_cast(int, a / 3) ==
                             __builtin_bit_cast(int, a *(1.0F / 3))))
        sk_refuse_flags();
}
#endif

/* streamcc has already fused what may be fused. */
#ifdef __clang__
#pragma STDC FP_CONTRACT OFF
#else
#pragma GCC optimize("fp-contract=off")
/* Otherwise gcc 12 turns 0 - (float)i and 0 - fabsf(x) into negations, which give -0 for 0. */
#pragma GCC optimize("rounding-math")
#endif

/* A kernel may compare what can go only one way, such as `u >= 0`, and must still pass -Werror. */
#pragma GCC diagnostic ignored "-Wtype-limits"
#pragma GCC diagnostic ignored "-Wtautological-compare"

#include "module.h"

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The JIT's bitcode has every function, under its name. */
#ifndef SK_LINKAGE
#define SK_LINKAGE static inline
#endif

#define SK_FUNCTION SK_LINKAGE __attribute__((always_inline, unused))
#define SK_RARE static __attribute__((noinline, unused))
#define SK_GLOBAL
#define SK_CONSTANT __attribute__((unused)) static const

#define sk_seldom_bool(condition) __builtin_expect(condition, 0)

/* The first failure wins. `site` is stored as it is, so it counts from 1. */
SK_RARE __attribute__((cold)) void sk_fail(sk_fault *fault, uint32_t site, int64_t index,
                                           int64_t limit, int64_t x, int64_t y, int64_t z,
                                           int64_t w) {
    if (fault->site == 0) {
        *fault = (sk_fault){site, 0, index, limit, {x, y, z, w}};
    }
}

/* ---- Integers ---- */

#define SK_POPCOUNT(width, a) __builtin_popcountll(a)
#define SK_CLZ(width, a) ((a) == 0 ? (width) : __builtin_clzll(a) - (64 - (width)))

#define SK_MULHI(T, a, b) (((sk_twice_##T)(a) * (b)) >> (8 * sizeof(a)))
typedef int64_t sk_twice_i32;
typedef uint64_t sk_twice_u32;
__extension__ typedef __int128 sk_twice_i64;
__extension__ typedef unsigned __int128 sk_twice_u64;

/* ---- Reals ---- */

/* Hides from the compiler where a real, or a vector of them, came from. */
#ifdef __SSE2__
#define SK_OPAQUE(variable) __asm__("" : "+v"(variable))
#elif defined(__aarch64__)
#define SK_OPAQUE(variable) __asm__("" : "+w"(variable))
#elif defined(__SPU__)
#define SK_OPAQUE(variable) __asm__("" : "+r"(variable))
#else
#define SK_OPAQUE(variable) __asm__("" : "+m"(variable))
#endif

#define SK_PRODUCT(T, a, b) sk_host_opaque_##T((a) * (b))
#define SK_MATH(name, T) sk_host_##name##_##T

/* `f` ends the names of C's functions for the type. From `whole` on, every real is an integer, so
 * adding it rounds. That spares SSE2, which has no instruction for rounding, a call to libm. */
#define SK_HOST_REAL(T, R, f, whole)                                                               \
    SK_FUNCTION R sk_host_opaque_##T(R a) {                                                        \
        SK_OPAQUE(a);                                                                              \
        return a;                                                                                  \
    }                                                                                              \
    SK_FUNCTION R sk_host_fabs_##T(R a) {                                                          \
        return __builtin_fabs##f(a);                                                               \
    }                                                                                              \
    SK_FUNCTION R sk_host_fma_##T(R a, R b, R c) {                                                 \
        return __builtin_fma##f(a, b, c);                                                          \
    }                                                                                              \
    SK_FUNCTION R sk_host_rint_##T(R a) {                                                          \
        const R size = __builtin_fabs##f(a);                                                       \
        return size < (whole) ? __builtin_copysign##f(size + (whole) - (whole), a) : a;            \
    }                                                                                              \
    SK_FUNCTION R sk_host_floor_##T(R a) {                                                         \
        const R nearest = sk_host_rint_##T(a);                                                     \
        return nearest - (R)(nearest > a);                                                         \
    }                                                                                              \
    SK_FUNCTION R sk_host_ceil_##T(R a) {                                                          \
        return -sk_host_floor_##T(-a);                                                             \
    }                                                                                              \
    SK_FUNCTION R sk_host_trunc_##T(R a) {                                                         \
        return __builtin_copysign##f(sk_host_floor_##T(__builtin_fabs##f(a)), a);                  \
    }

SK_HOST_REAL(f32, float, f, 0x1p23F)
SK_HOST_REAL(f64, double, , 0x1p52)

/* The compiler's own square root calls libm to set errno. */
#ifdef __SSE2__
#define sk_host_sqrt_f32(a) _mm_cvtss_f32(_mm_sqrt_ss(_mm_set1_ps(a)))
#define sk_host_sqrt_f64(a) _mm_cvtsd_f64(_mm_sqrt_pd(_mm_set1_pd(a)))
#elif defined(__aarch64__)
SK_FUNCTION float sk_host_sqrt_f32(float a) {
    __asm__("fsqrt %s0, %s0" : "+w"(a));
    return a;
}

SK_FUNCTION double sk_host_sqrt_f64(double a) {
    __asm__("fsqrt %d0, %d0" : "+w"(a));
    return a;
}
#else
#define sk_host_sqrt_f32 __builtin_sqrtf
#define sk_host_sqrt_f64 __builtin_sqrt
#endif

SK_FUNCTION float sk_rsqrt_estimate_f32(float a) {
    return 1 / sk_host_sqrt_f32(a);
}

#endif
