/* The headers of operations for one CPU target, which clang turns into bitcode when the JIT is
 * built. The JIT links from it the functions that a kernel calls, so both back ends run the same
 * definitions. What the headers have only as macros becomes functions here. */
#define SK_LINKAGE

#ifdef OPERATIONS_HEADER
#include OPERATIONS_HEADER
#else
#define OPERATIONS_TARGET
#endif

#include <streamrt/ops_scatter.h>

/* The JIT gives its functions the target attributes of this one. */
SK_FUNCTION OPERATIONS_TARGET void sk_model(void) {}

SK_FUNCTION void sk_open_tail(sk_tail *tail, const sk_frame *frame, uint32_t queue) {
    *tail = sk_tail_of(&frame->queues[queue]);
}

#ifdef OPERATIONS_HEADER

#define DEFINE_RUN(op, T, width, lanes)                                                            \
    SK_FUNCTION OPERATIONS_TARGET void sk_update_run_##op##_##T##x##lanes(                         \
        sk_tail *tail, sk_m##width##x##lanes mask, sk_i##width##x##lanes offsets,                  \
        sk_##T##x##lanes terms) {                                                                  \
        sk_update_run(op, T##x##lanes, tail, mask, offsets, terms);                                \
    }

#define DEFINE_NUMBER_RUNS(T, width, lanes)                                                        \
    DEFINE_RUN(add, T, width, lanes)                                                               \
    DEFINE_RUN(min, T, width, lanes)                                                               \
    DEFINE_RUN(max, T, width, lanes)

#define DEFINE_INTEGER_RUNS(T, width, lanes)                                                       \
    DEFINE_NUMBER_RUNS(T, width, lanes)                                                            \
    DEFINE_RUN(and, T, width, lanes)                                                               \
    DEFINE_RUN(or, T, width, lanes)                                                                \
    DEFINE_RUN(xor, T, width, lanes)

/* Named after the bits of a scalar in memory and of an offset, and after the mask. */
#define DEFINE_LANE_STORE(bits, offset, width, lanes)                                              \
    SK_FUNCTION OPERATIONS_TARGET void sk_store_lanes_##bits##_##offset##_m##width##x##lanes(      \
        uint##bits##_t *to, sk_m##width##x##lanes mask, const int##offset##_t *offsets,            \
        const void *elements, int apart, size_t size) {                                            \
        sk_store_lanes(m##width##x##lanes, lanes, to, mask, offsets, elements, apart, size);       \
    }

#define DEFINE_LANE_STORES(bits, width, lanes)                                                     \
    DEFINE_LANE_STORE(bits, 32, width, lanes)                                                      \
    DEFINE_LANE_STORE(bits, 64, width, lanes)

#define DEFINE_FOR_WIDTH(width, lanes)                                                             \
    DEFINE_NUMBER_RUNS(f##width, width, lanes)                                                     \
    DEFINE_INTEGER_RUNS(i##width, width, lanes)                                                    \
    DEFINE_INTEGER_RUNS(u##width, width, lanes)                                                    \
    DEFINE_LANE_STORES(width, width, lanes)

#define DEFINE_ALL(N, H)                                                                           \
    DEFINE_FOR_WIDTH(32, N)                                                                        \
    DEFINE_FOR_WIDTH(64, H)                                                                        \
    DEFINE_LANE_STORES(8, 32, N)                                                                   \
    DEFINE_LANE_STORES(16, 32, N)

#if defined(SK_AVX512)
DEFINE_ALL(16, 8)
#elif defined(SK_AVX2)
DEFINE_ALL(8, 4)
#else
DEFINE_ALL(4, 2)
#endif

#endif
