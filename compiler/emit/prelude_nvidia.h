
/* ---- NVIDIA's own instructions, which its OpenCL takes too, and what others do instead ---- */

#ifndef SK_KNOWN
#define SK_KNOWN 0
#endif
#define sk_known(fact) (((SK_KNOWN | (SK_NVIDIA >= 8) << 3) >> (fact)&1) != 0)

#if SK_NVIDIA
SK_FUNCTION float sk_rsqrt_normal_f32(float a) {
    __asm__("rsqrt.approx.ftz.f32 %0, %0;" : "+f"(a));
    return a;
}
#else
#define sk_rsqrt_normal_f32 rsqrt
#endif

/* Loads what the second-level cache should drop first. The first level keeps it as usual, since the
 * rest of a sector may be wanted by the next load. */
#if SK_HAS_CACHE_HINTS
#define sk_load_once(element) sk_load_passing(&(element))
#define SK_LOAD_PASSING(S, bits, letter)                                                           \
    SK_FUNCTION S SK_OVERLOADED sk_load_passing(SK_GLOBAL const S *from) {                         \
        uint64_t policy;                                                                           \
        S value;                                                                                   \
        __asm__("createpolicy.fractional.L2::evict_first.b64 %0;" : "=l"(policy));                 \
        __asm__ volatile("ld.global.nc.L2::cache_hint.L2::128B.b" #bits " %0, [%1], %2;"           \
                         : "=" #letter(value)                                                      \
                         : "l"(from), "l"(policy));                                                \
        return value;                                                                              \
    }
#define SK_LOAD_PLAINLY(S)                                                                         \
    SK_FUNCTION S SK_OVERLOADED sk_load_passing(SK_GLOBAL const S *from) {                         \
        return *from;                                                                              \
    }
SK_LOAD_PASSING(int32_t, 32, r)
SK_LOAD_PASSING(uint32_t, 32, r)
SK_LOAD_PASSING(float, 32, f)
SK_LOAD_PASSING(int64_t, 64, l)
SK_LOAD_PASSING(uint64_t, 64, l)
SK_LOAD_PASSING(double, 64, d)
SK_LOAD_PLAINLY(int8_t)
SK_LOAD_PLAINLY(uint8_t)
SK_LOAD_PLAINLY(int16_t)
SK_LOAD_PLAINLY(uint16_t)
#else
#define sk_load_once(element) (element)
#endif

/* Such a copy to shared memory needs no register, and the thread need not wait for it. */
#if SK_NVIDIA >= 8
#define sk_start_copy(to, from)                                                                    \
    __asm__ volatile("cp.async.ca.shared.global [%0], [%1], %2;"                                   \
                     :                                                                             \
                     : "r"(SK_SHARED_ADDRESS(to)), "l"(from), "n"(sizeof *(to)))
#define sk_await_copies() __asm__ volatile("cp.async.wait_all;" : : : "memory")
#else
#define sk_start_copy(to, from) (*(to) = *(from))
#define sk_await_copies()
#endif

#ifndef SK_NO_DOUBLE
typedef struct sk_f64x4 {
    double x, y, z, w;
} sk_f64x4;

/* Adds a 16 x 4 by 4 x 8 product to a warp's sums. Lane 4g + t gives left[g][t], left[g + 8][t] and
 * right[t][g], and has the sums in columns 2t and 2t + 1 of those two rows. Nothing calls it on a
 * device without matrix units. */
SK_FUNCTION sk_f64x4 sk_warp_product_f64x4(double upper, double lower, double right, double x,
                                           double y, double z, double w) {
#if SK_NVIDIA >= 9
    __asm__ volatile("mma.sync.aligned.m16n8k4.row.col.f64.f64.f64.f64 "
                     "{%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
                     : "+d"(x), "+d"(y), "+d"(z), "+d"(w)
                     : "d"(upper), "d"(lower), "d"(right));
#elif SK_NVIDIA == 8
#define SK_HALF_PRODUCT                                                                            \
    "mma.sync.aligned.m8n8k4.row.col.f64.f64.f64.f64 {%0, %1}, {%2}, {%3}, {%0, %1};"
    __asm__ volatile(SK_HALF_PRODUCT : "+d"(x), "+d"(y) : "d"(upper), "d"(right));
    __asm__ volatile(SK_HALF_PRODUCT : "+d"(z), "+d"(w) : "d"(lower), "d"(right));
#endif
    const sk_f64x4 sums = {x, y, z, w};
    return sums;
}
#endif
