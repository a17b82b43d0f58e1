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

/* __builtin_assume_aligned takes no pointer to global memory. */
#ifdef __clang__
#define sk_aligned(pointer, bytes)                                                                 \
    (__builtin_assume(((size_t)(pointer) & ((bytes)-1)) == 0), (pointer))
#else
#define sk_aligned(pointer, bytes) (pointer)
#endif
#define sk_seldom_bool(condition) (condition)
#define sk_rsqrt_estimate_f32 rsqrt
