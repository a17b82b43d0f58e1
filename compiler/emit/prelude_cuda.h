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
#define __asm__ asm /* which alone NVRTC knows */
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

/* The generation whose instructions prelude_nvidia.h may use. CUDA 11 lacks the latest. */
#define SK_NVIDIA (__CUDA_ARCH__ >= 900 && __CUDACC_VER_MAJOR__ < 12 ? 8 : __CUDA_ARCH__ / 100)
#define SK_HAS_CACHE_HINTS (SK_NVIDIA >= 8 && __CUDACC_VER_MAJOR__ >= 12)
#define SK_OVERLOADED
#define SK_SHARED_ADDRESS(pointer) ((uint32_t)__cvta_generic_to_shared(pointer))
#define SK_EXCHANGE_WORD(word, mask) __shfl_xor_sync(0xffffffffU, word, mask)

typedef longlong2 sk_i64x2;
typedef ulonglong2 sk_u64x2;

/* Behind a fault lies null, or the address of a word by which the host learns of it with no copy.
 */
SK_FUNCTION void sk_raise_alarm(void *place) {
    if (uint32_t *const alarm = *(uint32_t **)place)
        *alarm = 1;
}

/* A multiprocessor of Turing holds only four of the largest groups. */
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ == 750
#define SK_RESIDENT(groups) ((groups) < 4 ? (groups) : 4)
#else
#define SK_RESIDENT(groups) groups
#endif
