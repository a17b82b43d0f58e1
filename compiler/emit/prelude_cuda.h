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

typedef char2 sk_i8x2;
typedef char4 sk_i8x4;
typedef uchar2 sk_u8x2;
typedef uchar4 sk_u8x4;
typedef short2 sk_i16x2;
typedef short4 sk_i16x4;
typedef ushort2 sk_u16x2;
typedef ushort4 sk_u16x4;
typedef int2 sk_i32x2;
typedef int4 sk_i32x4;
typedef uint2 sk_u32x2;
typedef uint4 sk_u32x4;
typedef float2 sk_f32x2;
typedef float4 sk_f32x4;
typedef longlong2 sk_i64x2;
typedef ulonglong2 sk_u64x2;
typedef double2 sk_f64x2;

#define sk_seldom_bool(condition) (condition)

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
