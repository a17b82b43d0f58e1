
/* ---- What both languages spell alike ---- */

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
#ifndef SK_NO_DOUBLE
typedef double2 sk_f64x2;
#endif

#define sk_seldom_bool(condition) (condition)

/* ---- What the threads of a group do together ---- */

#define SK_WARP 32

/* Gives the value of the thread whose lane differs in the bits of `mask`. */
#ifdef SK_EXCHANGE_WORD
#define SK_EXCHANGES true
#else
#define SK_EXCHANGES false
#define SK_EXCHANGE_WORD(word, mask) (word)
#endif

SK_FUNCTION uint32_t sk_exchange_u32(uint32_t value, int mask) {
    return SK_EXCHANGE_WORD(value, mask);
}

SK_FUNCTION uint64_t sk_exchange_u64(uint64_t value, int mask) {
    const uint64_t high = sk_exchange_u32((uint32_t)(value >> 32), mask);
    return high << 32 | sk_exchange_u32((uint32_t)value, mask);
}

#define SK_EXCHANGE_AS(T, S, U)                                                                    \
    SK_FUNCTION S sk_exchange_##T(S value, int mask) {                                             \
        return sk_##T##_bits_##U(sk_exchange_##U(sk_##U##_bits_##T(value), mask));                 \
    }

SK_EXCHANGE_AS(i32, int32_t, u32)
SK_EXCHANGE_AS(f32, float, u32)
SK_EXCHANGE_AS(i64, int64_t, u64)
#ifndef SK_NO_DOUBLE
SK_EXCHANGE_AS(f64, double, u64)
#endif

SK_FUNCTION int sk_thread_number(void) {
    return sk_thread(1) * sk_group_size(0) + sk_thread(0);
}

SK_FUNCTION int64_t sk_group_number(void) {
    const int64_t row = (int64_t)sk_group(2) * sk_group_count(1) + sk_group(1);
    return row * sk_group_count(0) + sk_group(0);
}

#define SK_GROUP_SCRATCH SK_SHARED sk_cell sk_scratch[256]

/* Gives each of `count` threads, whose numbers are `apart` apart, the fold of their values by a
 * tree of neighbours. This one is at `place` among them. `in_warps` says that they are whole warps,
 * or a power of two of neighbouring lanes. The whole group must get here.
 *
 * Without exchanges no barrier can be bypassed: PoCL copies all the code after one that can, so its
 * time to compile would multiply with each fold. */
#define SK_FOLD_THREADS(T, combine, value, place, count, apart, in_warps)                          \
    do {                                                                                           \
        const int sk_self = sk_thread_number();                                                    \
        int sk_step = 1;                                                                           \
        for (; SK_EXCHANGES && (in_warps) && sk_step < (count) && sk_step < SK_WARP; sk_step *= 2) \
            value = combine(value, sk_exchange_##T(value, sk_step));                               \
        if (!SK_EXCHANGES || sk_step < (count)) {                                                  \
            sk_scratch[sk_self].T = value;                                                         \
            SK_BARRIER();                                                                          \
            do {                                                                                   \
                if (((place) & (2 * sk_step - 1)) == 0 && (place) + sk_step < (count))             \
                    sk_scratch[sk_self].T =                                                        \
                        combine(sk_scratch[sk_self].T, sk_scratch[sk_self + sk_step * (apart)].T); \
                SK_BARRIER();                                                                      \
                sk_step *= 2;                                                                      \
            } while (sk_step < (count));                                                           \
            value = sk_scratch[sk_self - (place) * (apart)].T;                                     \
            SK_BARRIER();                                                                          \
        }                                                                                          \
    } while (0)

/* A team is `size` neighbours along an axis of the group. */
#define SK_TEAM_FOLD(T, combine, value, axis, place, size)                                         \
    SK_FOLD_THREADS(T, combine, value, place, size, (axis) == 0 ? 1 : sk_group_size(0), (axis) == 0)

/* Folds every thread's value, and stores the group's cell. */
#define SK_GROUP_FOLD(T, combine, value, partials, fold_count, fold_index)                         \
    do {                                                                                           \
        const int sk_threads = sk_group_size(1) * sk_group_size(0);                                \
        SK_FOLD_THREADS(T, combine, value, sk_self, sk_threads, 1, sk_threads % SK_WARP == 0);     \
        if (sk_thread_number() == 0)                                                               \
            (partials)[sk_group_number() * (fold_count) + (fold_index)].T = value;                 \
    } while (0)

/* For an entry with few registers, which the inlined form would spill. */
#ifdef __OPENCL_VERSION__
#define sk_fail_aside sk_fail
#else
inline __device__ __noinline__ void sk_fail_aside(sk_fault *fault, uint32_t tag, uint32_t site,
                                                  int64_t index, int64_t limit, int64_t x,
                                                  int64_t y, int64_t z, int64_t w) {
    sk_fail(fault, tag, site, index, limit, x, y, z, w);
}
#endif
