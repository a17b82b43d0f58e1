/* What the operations below need from CUDA. NVRTC has no headers. */
#define SK_DEVICE

#ifdef __CUDACC_RTC__
typedef signed char int8_t;
typedef unsigned char uint8_t;
typedef short int16_t;
typedef unsigned short uint16_t;
typedef int int32_t;
typedef unsigned int uint32_t;
typedef long long int64_t;
typedef unsigned long long uint64_t;
#else
#include <stdint.h>
#include <stdio.h>
#endif

#define SK_FUNCTION __device__ __forceinline__
#define SK_RARE static __device__ __noinline__
#define SK_GLOBAL
#define SK_CONSTANT __device__ const
#define SK_SHARED __shared__
#define SK_BARRIER() __syncthreads()
#define SK_COMPARE_AND_SWAP atomicCAS

#define SK_MATH(name, T) name
#define SK_PRODUCT(T, a, b) SK_PRODUCT_##T(a, b)
#define SK_PRODUCT_f32 __fmul_rn
#define SK_PRODUCT_f64 __dmul_rn
#define SK_POPCOUNT(width, a) ((width) == 32 ? __popc((uint32_t)(a)) : __popcll(a))
#define SK_CLZ(width, a) ((width) == 32 ? __clz((int32_t)(a)) : __clzll((int64_t)(a)))
#define SK_MULHI(T, a, b) SK_MULHI_##T(a, b)
#define SK_MULHI_i32 __mulhi
#define SK_MULHI_u32 __umulhi
#define SK_MULHI_i64 __mul64hi
#define SK_MULHI_u64 __umul64hi

/* The hardware saturates, but turns NaN into 0 only between 32-bit types. */
#define SK_SATURATE(TO, S, T, R, least, most, end)                                                 \
    SK_FUNCTION S sk_##TO##_from_##T(R a) {                                                        \
        return (sizeof(S) == 4 && sizeof(R) == 4) || a == a ? SK_TRUNCATE_##TO(R)(a) : 0;          \
    }
#define SK_TRUNCATE_i32(R) __##R##2int_rz
#define SK_TRUNCATE_u32(R) __##R##2uint_rz
#define SK_TRUNCATE_i64(R) __##R##2ll_rz
#define SK_TRUNCATE_u64(R) __##R##2ull_rz

#define SK_ALONG(vector, axis) ((int)((axis) == 0 ? vector.x : (axis) == 1 ? vector.y : vector.z))
#define sk_thread(axis) SK_ALONG(threadIdx, axis)
#define sk_group(axis) SK_ALONG(blockIdx, axis)
#define sk_group_size(axis) SK_ALONG(blockDim, axis)
#define sk_group_count(axis) SK_ALONG(gridDim, axis)

#define SK_EXCHANGE_WORD(word, mask) __shfl_xor_sync(0xffffffffU, word, mask)

typedef longlong2 sk_i64x2;
typedef ulonglong2 sk_u64x2;

/* Behind a fault lies null, or the address of a word by which the host learns of it with no copy.
 */
SK_FUNCTION void sk_raise_alarm(void *place) {
    if (uint32_t *const alarm = *(uint32_t **)place)
        *alarm = 1;
}

/* Loads what the second-level cache should drop first. The first level keeps it as usual, since the
 * rest of a sector may be wanted by the next load. */
template <typename T> SK_FUNCTION T sk_load_once(const T &element) {
#if __CUDA_ARCH__ >= 800 && __CUDACC_VER_MAJOR__ >= 12
    union {
        uint32_t word;
        uint64_t pair;
        T value;
    } loaded;
    uint64_t policy;
    asm("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));
    if (sizeof(T) == 4)
        asm volatile("ld.global.nc.L2::cache_hint.b32 %0, [%1], %2;"
                     : "=r"(loaded.word)
                     : "l"(&element), "l"(policy));
    else if (sizeof(T) == 8)
        asm volatile("ld.global.nc.L2::cache_hint.b64 %0, [%1], %2;"
                     : "=l"(loaded.pair)
                     : "l"(&element), "l"(policy));
    else
        loaded.value = element;
    return loaded.value;
#else
    return element;
#endif
}

SK_FUNCTION float sk_rsqrt_normal_f32(float a) {
    asm("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}

/* From Ampere on, a copy to shared memory needs no register, and the thread need not wait for it.
 */
template <typename T> SK_FUNCTION void sk_start_copy(T *to, const T *from) {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.ca.shared.global [%0], [%1], %2;"
                 :
                 : "r"((uint32_t)__cvta_generic_to_shared(to)), "l"(from), "n"(sizeof(T)));
#else
    *to = *from;
#endif
}

SK_FUNCTION void sk_await_copies() {
#if __CUDA_ARCH__ >= 800
    asm volatile("cp.async.wait_all;" : : : "memory");
#endif
}

typedef struct sk_f64x4 {
    double x, y, z, w;
} sk_f64x4;

/* Adds an 8 x 4 by 4 x 8 product to a warp's sums. Lane 4g + t gives left[g][t] and right[t][g],
 * and has the sums [g][2t] and [g][2t + 1]. */
SK_FUNCTION void sk_warp_product_8x8(double left, double right, double &even, double &odd) {
#if __CUDA_ARCH__ >= 800
    asm volatile("mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
                 : "+d"(even), "+d"(odd)
                 : "d"(left), "d"(right));
#else
    for (int k = 0; k < 4; k++) {
        const double factor = __shfl_sync(0xffffffffU, left, k, 4);
        even = fma(factor, __shfl_sync(0xffffffffU, right, threadIdx.x % 4 * 8 + k), even);
        odd = fma(factor, __shfl_sync(0xffffffffU, right, threadIdx.x % 4 * 8 + 4 + k), odd);
    }
#endif
}

/* Two such products with one right factor. */
SK_FUNCTION sk_f64x4 sk_warp_product_f64x4(double upper, double lower, double right, double x,
                                           double y, double z, double w) {
#if __CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ >= 12
    asm volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                 "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                 : "+d"(x), "+d"(y), "+d"(z), "+d"(w)
                 : "d"(upper), "d"(lower), "d"(right));
#else
    sk_warp_product_8x8(upper, right, x, y);
    sk_warp_product_8x8(lower, right, z, w);
#endif
    return sk_f64x4{x, y, z, w};
}
