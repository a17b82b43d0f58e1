
/* ---- Updates of scatter arrays: sk_atomic_ in global memory, and sk_shared_ in a group's. Every
 * device has them for 32-bit integers; the rest are built on compare-and-swap where it has not.
 * Operators are passed as `_min`, since some drivers have a macro `min`. */

#ifdef __OPENCL_VERSION__
#ifdef cl_khr_int64_base_atomics
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable
#else
#define SK_NO_LONG_ATOMICS
#endif
#define SK_ATOMIC(name, Name) atomic##name
#define SK_SWAP_u32 atomic_cmpxchg
#define SK_SWAP_u64 atom_cmpxchg
#define SK_ADD_u64 atom_add
#define SK_SPACE_atomic __global
#define SK_SPACE_shared __local
#else
#define SK_ATOMIC(name, Name) atomic##Name
#define SK_SWAP_u32 atomicCAS
#define SK_SWAP_u64(at, old, next) atomicCAS((unsigned long long *)(at), old, next)
#define SK_ADD_u64(at, term) atomicAdd((unsigned long long *)(at), term)
#define SK_SPACE_atomic
#define SK_SPACE_shared
#endif

#define SK_WORD_u32 uint32_t
#define SK_WORD_u64 uint64_t
#define sk_u32_bits_u32(a) (a)
#define sk_u64_bits_u64(a) (a)

/* Replaces `old`, the word W at an address, by `next`. A term that changes nothing, as most do in a
 * minimum, costs only the read. */
#define SK_REPLACE(where, W, address, next)                                                        \
    SK_SPACE_##where SK_WORD_##W *const word = (SK_SPACE_##where SK_WORD_##W *)(address);          \
    for (SK_WORD_##W old = *(volatile SK_SPACE_##where SK_WORD_##W *)word, seen = 0;;              \
         old = seen) {                                                                             \
        const SK_WORD_##W wanted = (next);                                                         \
        if (wanted == old || (seen = SK_SWAP_##W(word, old, wanted)) == old)                       \
            return;                                                                                \
    }

#define SK_BY_SWAP(where, name, op, T, S, W)                                                       \
    SK_FUNCTION void sk_##where##name##_##T(SK_SPACE_##where S *at, S term) {                      \
        SK_REPLACE(where, W, at, sk_##W##_bits_##T(sk##op##_##T(sk_##T##_bits_##W(old), term)))    \
    }

#define SK_NATIVE(where, op, Op, T, S)                                                             \
    SK_FUNCTION void sk_##where##op##_##T(SK_SPACE_##where S *at, S term) {                        \
        SK_ATOMIC(op, Op)(at, term);                                                               \
    }

#define SK_ATOMIC_INT(where, T, S)                                                                 \
    SK_NATIVE(where, _and, And, T, S)                                                              \
    SK_NATIVE(where, _or, Or, T, S)                                                                \
    SK_NATIVE(where, _xor, Xor, T, S)                                                              \
    SK_NATIVE(where, _min, Min, T, S)                                                              \
    SK_NATIVE(where, _max, Max, T, S)

#define SK_ATOMIC_LONG(where, T, S)                                                                \
    SK_FUNCTION void sk_##where##_add_##T(SK_SPACE_##where S *at, S term) {                        \
        SK_ADD_u64((SK_SPACE_##where uint64_t *)at, (uint64_t)term);                               \
    }                                                                                              \
    SK_BY_SWAP(where, _and, _and, T, S, u64)                                                       \
    SK_BY_SWAP(where, _or, _or, T, S, u64)                                                         \
    SK_BY_SWAP(where, _xor, _xor, T, S, u64)                                                       \
    SK_BY_SWAP(where, _min, _min, T, S, u64)                                                       \
    SK_BY_SWAP(where, _max, _max, T, S, u64)

#define SK_ATOMIC_REAL(where, T, S, W)                                                             \
    SK_BY_SWAP(where, _add_by_swap, _add, T, S, W)                                                 \
    SK_BY_SWAP(where, _min, _min, T, S, W)                                                         \
    SK_BY_SWAP(where, _max, _max, T, S, W)

/* A narrow integer is updated within the word around it. */
#define SK_IN_WORD(op, T, S, ones)                                                                 \
    SK_FUNCTION void sk_atomic##op##_##T(SK_GLOBAL S *at, int32_t term) {                          \
        const int byte = (int)((size_t)at & 3);                                                    \
        const int shift = 8 * byte;                                                                \
        SK_REPLACE(atomic, u32, (SK_GLOBAL uint8_t *)at - byte,                                    \
                   (old & ~((ones) << shift)) |                                                    \
                       ((uint32_t)sk##op##_i32((S)(old >> shift), term) & (ones)) << shift)        \
    }

#define SK_ATOMIC_NARROW(T, S, ones)                                                               \
    SK_IN_WORD(_add, T, S, ones)                                                                   \
    SK_IN_WORD(_and, T, S, ones)                                                                   \
    SK_IN_WORD(_or, T, S, ones)                                                                    \
    SK_IN_WORD(_xor, T, S, ones)                                                                   \
    SK_IN_WORD(_min, T, S, ones)                                                                   \
    SK_IN_WORD(_max, T, S, ones)

SK_ATOMIC_NARROW(i8, int8_t, 0xffU)
SK_ATOMIC_NARROW(u8, uint8_t, 0xffU)
SK_ATOMIC_NARROW(i16, int16_t, 0xffffU)
SK_ATOMIC_NARROW(u16, uint16_t, 0xffffU)
SK_ATOMIC_INT(atomic, i32, int32_t)
SK_ATOMIC_INT(shared, i32, int32_t)
SK_ATOMIC_INT(atomic, u32, uint32_t)
SK_ATOMIC_INT(shared, u32, uint32_t)
SK_ATOMIC_REAL(atomic, f32, float, u32)
SK_ATOMIC_REAL(shared, f32, float, u32)

#ifndef SK_NO_LONG_ATOMICS
SK_ATOMIC_LONG(atomic, i64, int64_t)
SK_ATOMIC_LONG(shared, i64, int64_t)
SK_ATOMIC_LONG(atomic, u64, uint64_t)
SK_ATOMIC_LONG(shared, u64, uint64_t)
#ifndef SK_NO_DOUBLE
SK_ATOMIC_REAL(atomic, f64, double, u64)
SK_ATOMIC_REAL(shared, f64, double, u64)
#endif
#endif

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 600
#define sk_shared_add_f32 atomicAdd
#define sk_shared_add_f64 atomicAdd
#define sk_atomic_add_f64 atomicAdd
#else
#define sk_shared_add_f32 sk_shared_add_by_swap_f32
#define sk_shared_add_f64 sk_shared_add_by_swap_f64
#define sk_atomic_add_f64 sk_atomic_add_by_swap_f64
#endif

/* Atomics on one address take turns, so a whole warp that has only one adds up its terms first. */
#ifdef __CUDA_ARCH__
#define SK_UNLESS_GATHERED(T, at, term)                                                            \
    if (__activemask() == ~0U &&                                                                   \
        __all_sync(~0U, __shfl_sync(~0U, (size_t)(at), 0) == (size_t)(at))) {                      \
        for (int mask = 1; mask < SK_WARP; mask *= 2)                                              \
            term = sk_add_##T(term, sk_exchange_##T(term, mask));                                  \
        if (sk_thread_number() % SK_WARP != 0)                                                     \
            return;                                                                                \
    }
#else
#define SK_UNLESS_GATHERED(T, at, term)
#endif

#define SK_SUM(T, S)                                                                               \
    SK_FUNCTION void sk_atomic_add_##T(SK_GLOBAL S *at, S term) {                                  \
        SK_UNLESS_GATHERED(T, at, term)                                                            \
        SK_ATOMIC(_add, Add)(at, term);                                                            \
    }

SK_SUM(i32, int32_t)
SK_SUM(u32, uint32_t)
SK_NATIVE(shared, _add, Add, i32, int32_t)
SK_NATIVE(shared, _add, Add, u32, uint32_t)

/* NVIDIA's atomic sum of floats in global memory flushes subnormal numbers. With a term of 2^-100
 * or more, one would be rounded away, and none can result. */
#if defined(__CUDA_ARCH__) || defined(__NV_CL_C_VERSION)
SK_FUNCTION void sk_atomic_add_f32(SK_GLOBAL float *at, float term) {
    SK_UNLESS_GATHERED(f32, at, term)
    if (sk_abs_f32(term) < 7.8886091e-31F)
        sk_atomic_add_by_swap_f32(at, term);
    else
#ifdef __CUDA_ARCH__
        atomicAdd(at, term);
#else
        __asm__ volatile("red.global.add.f32 [%0], %1;" : : "l"(at), "f"(term) : "memory");
#endif
}
#else
#define sk_atomic_add_f32 sk_atomic_add_by_swap_f32
#endif
