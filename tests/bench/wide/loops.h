/* Loops over the elements of a problem, as nests for OpenMP. loops.cuh has the same for CUDA.
 *
 * A body is followed by a semicolon, and has no `continue` or `return`: in CUDA it is a lambda. */
#ifndef STREAMCC_BENCH_LOOPS_H
#define STREAMCC_BENCH_LOOPS_H

#include "plain.h"

#define HELPER static inline

/* The extra step lets MAYBE_SIMD expand. */
#define PRAGMA(...) PRAGMA_TEXT(__VA_ARGS__)
#define PRAGMA_TEXT(...) _Pragma(#__VA_ARGS__)

#define EACH(i, n) PRAGMA(omp parallel for MAYBE_SIMD) COUNT(i, n)
#define EACH_2D(y, height, x, width)                                                               \
    PRAGMA(omp parallel for) COUNT(y, height) MAYBE_SIMD_LOOP COUNT(x, width)
#define EACH_3D(z, depth, y, height, x, width)                                                     \
    PRAGMA(omp parallel for) COUNT(z, depth) COUNT(y, height) MAYBE_SIMD_LOOP COUNT(x, width)

/* The body updates the variables `a` and `b`, each with its operator: +, min or max. */
#define FOLD(i, n, op, a) PRAGMA(omp parallel for MAYBE_SIMD reduction(op : a)) COUNT(i, n)
#define FOLD_2(i, n, op_a, a, op_b, b)                                                             \
    PRAGMA(omp parallel for MAYBE_SIMD reduction(op_a : a) reduction(op_b : b)) COUNT(i, n)

/* What CUDA has built in. */
typedef sk_uchar2 uchar2;
typedef sk_uchar3 uchar3;
typedef sk_uchar4 uchar4;
typedef sk_short2 short2;
typedef sk_int2 int2;
typedef sk_ulong2 ulong2;
typedef sk_float2 float2;
typedef sk_float3 float3;
typedef sk_float4 float4;
typedef sk_double2 double2;
typedef sk_double3 double3;

HELPER int min(int a, int b) {
    return a < b ? a : b;
}

HELPER int max(int a, int b) {
    return a > b ? a : b;
}

#define POPCOUNT(bits) __builtin_popcountll(bits)
#define RSQRT(x) (1 / sqrtf(x))

#endif
