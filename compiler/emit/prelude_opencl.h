/* What the operations below need from OpenCL C 1.2. */
#define SK_DEVICE

/* streamcc has already fused what may be fused. */
#pragma OPENCL FP_CONTRACT OFF

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#else
#define SK_NO_DOUBLE
#endif

/* Macros, since some drivers have typedefs of these names already. */
#define int8_t char
#define uint8_t uchar
#define int16_t short
#define uint16_t ushort
#define int32_t int
#define uint32_t uint
#define int64_t long
#define uint64_t ulong

#define SK_FUNCTION static inline __attribute__((always_inline))
#define SK_RARE static __attribute__((noinline))
#define SK_GLOBAL __global
#define SK_CONSTANT __constant
#define SK_SHARED __local
#define SK_BARRIER() barrier(CLK_LOCAL_MEM_FENCE)
#define SK_COMPARE_AND_SWAP atomic_cmpxchg

#define SK_MATH(name, T) name
#define SK_PRODUCT(T, a, b) ((a) * (b))
#define SK_POPCOUNT(width, a) popcount(a)
#define SK_CLZ(width, a) clz(a)
#define SK_MULHI(T, a, b) mul_hi(a, b)

#define sk_thread(axis) ((int)get_local_id(axis))
#define sk_group(axis) ((int)get_group_id(axis))
#define sk_group_size(axis) ((int)get_local_size(axis))
#define sk_group_count(axis) ((int)get_num_groups(axis))

/* OpenCL C 1.2 has no exchange between threads, but NVIDIA's compiler takes PTX. */
#ifdef __NV_CL_C_VERSION
#define SK_EXCHANGE_WORD sk_shuffle_word
SK_FUNCTION uint sk_shuffle_word(uint word, int mask) {
    uint other;
    __asm__ volatile("shfl.sync.bfly.b32 %0, %1, %2, 31, -1;" : "=r"(other) : "r"(word), "r"(mask));
    return other;
}
#endif

/* The runtime defines the generation of an NVIDIA device, for prelude_nvidia.h. */
#ifndef SK_NVIDIA
#define SK_NVIDIA 0
#endif
#define SK_HAS_CACHE_HINTS (SK_NVIDIA >= 9)
#define SK_OVERLOADED __attribute__((overloadable))
#define SK_SHARED_ADDRESS(pointer) ((uint32_t)(size_t)(pointer))

typedef long2 sk_i64x2;
typedef ulong2 sk_u64x2;

#define sk_raise_alarm(place)
