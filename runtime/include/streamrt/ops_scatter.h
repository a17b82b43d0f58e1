/* What generated code for a CPU calls to write to scatter arrays. It comes after the headers of the
 * instruction sets. */
#ifndef STREAMRT_OPS_SCATTER_H
#define STREAMRT_OPS_SCATTER_H

#include "ops_scalar.h"

/* ---- Stores ---- */

/* Stores two or four scalars in one instruction, so that no other thread's come between them. */
#define sk_store_whole(T, to, ...)                                                                 \
    do {                                                                                           \
        typedef T sk_whole                                                                         \
            __attribute__((vector_size(sizeof((T[]){__VA_ARGS__})), aligned(1), may_alias));       \
        *(volatile sk_whole *)(to) = (sk_whole){__VA_ARGS__};                                      \
    } while (0)

/* Stores `size` bytes of each active lane, which lie `apart` bytes from the last lane's. Loading
 * them costs less than taking vectors apart, which the compiler would do if it saw them. */
#define sk_store_lanes(M, lanes, to, mask, offsets, elements, apart, size)                         \
    do {                                                                                           \
        __typeof__(*(to)) *const sk_to = (to);                                                     \
        const __typeof__(*(offsets)) *sk_at = (offsets);                                           \
        const char *sk_from = (const char *)(elements);                                            \
        unsigned sk_left = sk_bits_##M(mask);                                                      \
        __asm__("" : "+r"(sk_at), "+r"(sk_from) : : "memory");                                     \
        if (sk_left == (1U << (lanes)) - 1) {                                                      \
            _Pragma("GCC unroll 16") for (int sk_lane = 0; sk_lane < (lanes); sk_lane++)           \
                __builtin_memcpy(sk_to + sk_at[sk_lane], sk_from + sk_lane * (apart), size);       \
            sk_left = 0;                                                                           \
        }                                                                                          \
        for (; sk_left; sk_left &= sk_left - 1)                                                    \
            __builtin_memcpy(sk_to + sk_at[__builtin_ctz(sk_left)],                                \
                             sk_from + __builtin_ctz(sk_left) * (apart), size);                    \
    } while (0)

#define SK_DEFINE_TRY_STREAM(TARGET, V, T)                                                         \
    SK_INLINE TARGET void sk_try_stream_##V(T *to, sk_##V vector) {                                \
        if ((uintptr_t)to % sizeof vector == 0)                                                    \
            sk_stream_##V(to, vector);                                                             \
        else                                                                                       \
            sk_store_##V(to, vector);                                                              \
    }

#define SK_DEFINE_STORES_OF(TARGET, width, lanes, REAL)                                            \
    SK_DEFINE_TRY_STREAM(TARGET, i##width##x##lanes, int##width##_t)                               \
    SK_DEFINE_TRY_STREAM(TARGET, u##width##x##lanes, uint##width##_t)                              \
    SK_DEFINE_TRY_STREAM(TARGET, f##width##x##lanes, REAL)

/* ---- Updates ---- */

/* A queue while a function adds to it. In memory, the count would make each update wait for the
 * one before. */
typedef struct sk_tail {
    sk_queue *queue;
    size_t count;
} sk_tail;

SK_FUNCTION void sk_close_tail(const sk_tail *tail) {
    tail->queue->count = (uint32_t)tail->count;
}

SK_FUNCTION sk_tail sk_tail_of(sk_queue *queue) {
    const sk_tail tail = {queue, queue->count};
    return tail;
}

#define SK_OPEN_TAIL(name, of)                                                                     \
    __attribute__((cleanup(sk_close_tail))) sk_tail name = sk_tail_of(&(of))

SK_FUNCTION void sk_grow(sk_tail *tail, size_t added) {
    tail->count += added;
    if (__builtin_expect(tail->count >= SK_QUEUE_LENGTH, 0)) {
        sk_close_tail(tail);
        tail->queue->drain(tail->queue);
        tail->count = 0;
    }
}

SK_FUNCTION void sk_count(sk_tail *tail, int32_t offset) {
    tail->queue->offsets[tail->count] = (uint32_t)offset;
    sk_grow(tail, 1);
}

#define SK_DEFINE_UPDATE(T, S)                                                                     \
    SK_FUNCTION void sk_update_##T(sk_tail *tail, int32_t offset, S term) {                        \
        tail->queue->terms.T[tail->count] = term;                                                  \
        sk_count(tail, offset);                                                                    \
    }

SK_DEFINE_UPDATE(i32, int32_t)
SK_DEFINE_UPDATE(u32, uint32_t)
SK_DEFINE_UPDATE(f32, float)
SK_DEFINE_UPDATE(i64, int64_t)
SK_DEFINE_UPDATE(u64, uint64_t)
SK_DEFINE_UPDATE(f64, double)

/* Stores the active lanes side by side, and may write as far as all lanes would reach. */
#define SK_APPEND_BY_LANE(lanes, to, bits, vector)                                                 \
    do {                                                                                           \
        __builtin_memcpy(to, &(vector), sizeof(vector));                                           \
        for (unsigned sk_lane = 0, sk_next = 0;                                                    \
             (bits) != (1U << (lanes)) - 1 && sk_lane < (lanes);                                   \
             sk_next += (bits) >> sk_lane++ & 1U)                                                  \
            (to)[sk_next] = (to)[sk_lane];                                                         \
    } while (0)

#define SK_APPEND_COMPRESSED(lanes, to, bits, vector)                                              \
    do {                                                                                           \
        __m512i sk_all = {0};                                                                      \
        __builtin_memcpy(&sk_all, &(vector), sizeof(vector));                                      \
        if (!SK_KNOWN((bits) == (1U << (lanes)) - 1))                                              \
            sk_all = sizeof *(to) == 4 ? _mm512_maskz_compress_epi32((__mmask16)(bits), sk_all)    \
                                       : _mm512_maskz_compress_epi64((__mmask8)(bits), sk_all);    \
        __builtin_memcpy(to, &sk_all, sizeof(vector));                                             \
    } while (0)

#define SK_DEFINE_VECTOR_UPDATE(TARGET, APPEND, T, width, lanes)                                   \
    SK_INLINE TARGET void sk_update_##T##x##lanes(sk_tail *tail, sk_m##width##x##lanes mask,       \
                                                  sk_i##width##x##lanes offsets,                   \
                                                  sk_##T##x##lanes terms) {                        \
        const unsigned bits = sk_bits_m##width##x##lanes(mask);                                    \
        APPEND(lanes, tail->queue->terms.T + tail->count, bits, terms);                            \
        sk_count_x##lanes##_of_##width(tail, mask, offsets);                                       \
    }

#define SK_DEFINE_UPDATES_OF(TARGET, APPEND, width, lanes)                                         \
    SK_INLINE TARGET void sk_count_x##lanes##_of_##width(                                          \
        sk_tail *tail, sk_m##width##x##lanes mask, sk_i##width##x##lanes offsets) {                \
        typedef uint32_t words __attribute__((vector_size(4 * (lanes))));                          \
        const words narrow = __builtin_convertvector(offsets, words);                              \
        const unsigned bits = sk_bits_m##width##x##lanes(mask);                                    \
        APPEND(lanes, tail->queue->offsets + tail->count, bits, narrow);                           \
        sk_grow(tail, (size_t)__builtin_popcount(bits));                                           \
    }                                                                                              \
    SK_DEFINE_VECTOR_UPDATE(TARGET, APPEND, i##width, width, lanes)                                \
    SK_DEFINE_VECTOR_UPDATE(TARGET, APPEND, u##width, width, lanes)                                \
    SK_DEFINE_VECTOR_UPDATE(TARGET, APPEND, f##width, width, lanes)

/* Updates a whole vector of neighbours. Sums of integers are unsigned, so that they wrap. */
#define sk_update_run(op, V, tail, mask, offsets, terms)                                           \
    do {                                                                                           \
        __typeof__((terms)[0] + 0) *const sk_to = (tail)->queue->direct;                           \
        if (sk_to)                                                                                 \
            sk_store_##V(sk_to + (uint32_t)(offsets)[0],                                           \
                         SK_RUN_##op(V, sk_load_##V(sk_to + (uint32_t)(offsets)[0]), terms));      \
        else                                                                                       \
            sk_update_##V(tail, mask, offsets, terms);                                             \
    } while (0)

#define SK_RUN_add(V, a, b) ((a) + (b))
#define SK_RUN_and(V, a, b) ((a) & (b))
#define SK_RUN_or(V, a, b) ((a) | (b))
#define SK_RUN_xor(V, a, b) ((a) ^ (b))
#define SK_RUN_min(V, a, b) sk_min_##V(a, b)
#define SK_RUN_max(V, a, b) sk_max_##V(a, b)

#define SK_DEFINE_SCATTERS(TARGET, APPEND, N, H)                                                   \
    SK_DEFINE_STORES_OF(TARGET, 32, N, float)                                                      \
    SK_DEFINE_STORES_OF(TARGET, 64, H, double)                                                     \
    SK_DEFINE_UPDATES_OF(TARGET, APPEND, 32, N)                                                    \
    SK_DEFINE_UPDATES_OF(TARGET, APPEND, 64, H)                                                    \
    SK_INLINE TARGET void sk_count_x##N(sk_tail *tail, sk_m32x##N mask, sk_i32x##N offsets) {      \
        sk_count_x##N##_of_32(tail, mask, offsets);                                                \
    }

#ifdef SK_SSE
SK_DEFINE_SCATTERS(SK_SSE, SK_APPEND_BY_LANE, 4, 2)
#endif
#ifdef SK_NEON
SK_DEFINE_SCATTERS(SK_NEON, SK_APPEND_BY_LANE, 4, 2)
#endif
#ifdef SK_AVX2
SK_DEFINE_SCATTERS(SK_AVX2, SK_APPEND_BY_LANE, 8, 4)
#endif
#ifdef SK_AVX512
SK_DEFINE_SCATTERS(SK_AVX512, SK_APPEND_COMPRESSED, 16, 8)
#endif

#endif
