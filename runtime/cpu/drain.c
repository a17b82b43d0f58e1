/* One set of loops for each type and operator. An update costs a load and a store in any way, so
 * these are scalar, and the same for all instruction sets. */
#include "cpu/drain.h"

#include "core/type.h"

#include <math.h>
#include <string.h>

/* Fewer updates are not worth a look at whether they are all of one scalar. */
#define FEWEST_ALIKE 32

static bool all_alike(const sk_queue *queue) {
    const uint32_t first = queue->offsets[0];
    if (queue->count < FEWEST_ALIKE || queue->offsets[queue->count - 1] != first ||
        queue->offsets[queue->count / 2 - 1] != first || queue->offsets[1] != first) {
        return false;
    }
    typedef uint32_t quad __attribute__((vector_size(16), may_alias));
    const quad *const quads = (const quad *)queue->offsets;
    quad unlike = {0};
    uint32_t at = 0;
    for (; at + 16 <= queue->count; at += 16) {
        const quad *const next = quads + at / 4;
        unlike |= (next[0] ^ first) | (next[1] ^ first) | (next[2] ^ first) | (next[3] ^ first);
    }
    uint32_t differences = unlike[0] | unlike[1] | unlike[2] | unlike[3];
    for (; at < queue->count; at++) {
        differences |= queue->offsets[at] ^ first;
    }
    return differences == 0;
}

static inline void prefetch(const sk_queue *queue, const void *array, size_t size) {
    for (size_t at = 0; at < queue->count; at++) {
        __builtin_prefetch((const char *)array + queue->offsets[at] * size, 1);
    }
}

#define ADD(a, b) ((a) + (b))
#define AND(a, b) ((a) & (b))
#define OR(a, b) ((a) | (b))
#define XOR(a, b) ((a) ^ (b))
#define MIN(a, b) ((b) < (a) ? (b) : (a))
#define MAX(a, b) ((a) < (b) ? (b) : (a))
#define REAL_ADD(a, b) ((a) + (b))
#define REAL_MIN(a, b) (__builtin_expect(isnan(a), 0) ? (b) : MIN(a, b))
#define REAL_MAX(a, b) (__builtin_expect(isnan(a), 0) ? (b) : MAX(a, b))

/* NOLINTBEGIN(bugprone-macro-parentheses): S and Bits are types. */

/* In all of these, S is the scalar, Bits the unsigned type of its size, and `term` the value of the
 * queue's entry number `at`. */
#define DEFINE_STEPS(name, S, OP, term)                                                            \
    static inline S name##_term(const sk_queue *queue, size_t at) {                                \
        (void)queue, (void)at;                                                                     \
        return (S)(term);                                                                          \
    }                                                                                              \
    static inline S name##_combine(S left, S right) {                                              \
        return (S)OP(left, right);                                                                 \
    }                                                                                              \
    static inline void name##_apply(S *scalar, S value) {                                          \
        *scalar = name##_combine(*scalar, value);                                                  \
    }

#define DEFINE_TOTAL(name, S, identity)                                                            \
    static S name##_total(const sk_queue *queue) {                                                 \
        S totals[16];                                                                              \
        size_t at = 0;                                                                             \
        for (size_t lane = 0; lane < 16; lane++) {                                                 \
            totals[lane] = (S)(identity);                                                          \
        }                                                                                          \
        for (; at + 16 <= queue->count; at += 16) {                                                \
            _Pragma("GCC unroll 16") for (size_t lane = 0; lane < 16; lane++) {                    \
                name##_apply(&totals[lane], name##_term(queue, at + lane));                        \
            }                                                                                      \
        }                                                                                          \
        _Pragma("GCC unroll 4") for (size_t half = 8; half > 0; half /= 2) {                       \
            _Pragma("GCC unroll 8") for (size_t lane = 0; lane < half; lane++) {                   \
                name##_apply(&totals[lane], totals[lane + half]);                                  \
            }                                                                                      \
        }                                                                                          \
        for (; at < queue->count; at++) {                                                          \
            name##_apply(totals, name##_term(queue, at));                                          \
        }                                                                                          \
        return totals[0];                                                                          \
    }

#define DEFINE_PLAIN(name, S)                                                                      \
    static void name##_plain(sk_queue *queue) {                                                    \
        const drain_target target = *(const drain_target *)queue->state;                           \
        const size_t count = queue->count;                                                         \
        size_t at = 0;                                                                             \
        if (!target.keeps_order && all_alike(queue)) {                                             \
            name##_apply((S *)target.copies[0] + queue->offsets[0], name##_total(queue));          \
            at = count;                                                                            \
        }                                                                                          \
        if (target.is_far && at == 0) {                                                            \
            prefetch(queue, target.copies[0], sizeof(S));                                          \
        }                                                                                          \
        for (; at + DRAIN_MOST_COPIES <= count; at += DRAIN_MOST_COPIES) {                         \
            _Pragma("GCC unroll 8") for (size_t copy = 0; copy < DRAIN_MOST_COPIES; copy++) {      \
                name##_apply((S *)target.copies[copy] + queue->offsets[at + copy],                 \
                             name##_term(queue, at + copy));                                       \
            }                                                                                      \
        }                                                                                          \
        for (; at < count; at++) {                                                                 \
            name##_apply((S *)target.copies[0] + queue->offsets[at], name##_term(queue, at));      \
        }                                                                                          \
        queue->count = 0;                                                                          \
    }

/* The two ways to update a scalar that threads share. Swaps wait for their lines one by one, unless
 * those are asked for first. */
#define DEFINE_FETCH(name, S, builtin)                                                             \
    enum { name##_swaps = false };                                                                 \
    static inline void name##_share(void *shared, S value) {                                       \
        builtin((S *)shared, value, __ATOMIC_RELAXED);                                             \
    }

#define DEFINE_SWAP(name, S)                                                                       \
    enum { name##_swaps = true };                                                                  \
    static inline void name##_share(void *shared, S value) {                                       \
        S *const scalar = shared;                                                                  \
        S both[2];                                                                                 \
        __atomic_load(scalar, both, __ATOMIC_RELAXED);                                             \
        do {                                                                                       \
            both[1] = name##_combine(both[0], value);                                              \
        } while (!same_bits(both, both + 1, sizeof(S)) &&                                          \
                 !__atomic_compare_exchange(scalar, both, both + 1, true, __ATOMIC_RELAXED,        \
                                            __ATOMIC_RELAXED));                                    \
    }

#define SHARE_ADD(name, S) DEFINE_FETCH(name, S, __atomic_fetch_add)
#define SHARE_XOR(name, S) DEFINE_FETCH(name, S, __atomic_fetch_xor)
#define SHARE_AND DEFINE_SWAP /* which mostly finds nothing to change */
#define SHARE_OR DEFINE_SWAP
#define SHARE_MIN DEFINE_SWAP
#define SHARE_MAX DEFINE_SWAP
#define SHARE_REAL_ADD DEFINE_SWAP
#define SHARE_REAL_MIN DEFINE_SWAP
#define SHARE_REAL_MAX DEFINE_SWAP

/* A streak of updates of one scalar takes one atomic instruction. */
#define DEFINE_ATOMIC(name, S)                                                                     \
    static void name##_atomic(sk_queue *queue) {                                                   \
        S *const array = ((const drain_target *)queue->state)->copies[0];                          \
        const size_t count = queue->count;                                                         \
        if (name##_swaps) {                                                                        \
            prefetch(queue, array, sizeof(S));                                                     \
        }                                                                                          \
        for (size_t at = 0; at < count;) {                                                         \
            const uint32_t offset = queue->offsets[at];                                            \
            S value = name##_term(queue, at);                                                      \
            while (++at < count && queue->offsets[at] == offset) {                                 \
                name##_apply(&value, name##_term(queue, at));                                      \
            }                                                                                      \
            name##_share(array + offset, value);                                                   \
        }                                                                                          \
        queue->count = 0;                                                                          \
    }

#define DEFINE_COPIES(name, S, identity)                                                           \
    static void name##_clear(void *copy, int64_t count) {                                          \
        for (int64_t at = 0; at < count; at++) {                                                   \
            ((S *)copy)[at] = (S)(identity);                                                       \
        }                                                                                          \
    }                                                                                              \
    static void name##_merge(void *to, const void *copy, int64_t count) {                          \
        const S untouched = (S)(identity);                                                         \
        const bool is_real = (S)0.5 != 0;                                                          \
        for (int64_t at = 0; at < count; at++) {                                                   \
            const S value = ((const S *)copy)[at];                                                 \
            if (!is_real || !same_bits(&value, &untouched, sizeof value)) {                        \
                name##_apply((S *)to + at, value);                                                 \
            }                                                                                      \
        }                                                                                          \
    }

#define DEFINE(name, S, OP, identity, term)                                                        \
    DEFINE_STEPS(name, S, OP, term)                                                                \
    DEFINE_TOTAL(name, S, identity)                                                                \
    DEFINE_PLAIN(name, S)                                                                          \
    SHARE_##OP(name, S) DEFINE_ATOMIC(name, S)                                                     \
        DEFINE_COPIES(name, S, identity) static const drain_loops name = {                         \
            name##_plain, name##_atomic, name##_clear, name##_merge};

/* NOLINTEND(bugprone-macro-parentheses) */

static inline bool same_bits(const void *left, const void *right, size_t size) {
    return memcmp(left, right, size) == 0;
}

/* Only the least and the greatest depend on the sign. */
#define DEFINE_INTEGERS(width, lane)                                                               \
    DEFINE(count_u##width, uint##width##_t, ADD, 0, 1)                                             \
    DEFINE(add_u##width, uint##width##_t, ADD, 0, queue->terms.u##lane[at])                        \
    DEFINE(and_u##width, uint##width##_t, AND, UINT##width##_MAX, queue->terms.u##lane[at])        \
    DEFINE(or_u##width, uint##width##_t, OR, 0, queue->terms.u##lane[at])                          \
    DEFINE(xor_u##width, uint##width##_t, XOR, 0, queue->terms.u##lane[at])                        \
    DEFINE(min_u##width, uint##width##_t, MIN, UINT##width##_MAX, queue->terms.u##lane[at])        \
    DEFINE(max_u##width, uint##width##_t, MAX, 0, queue->terms.u##lane[at])                        \
    DEFINE(min_i##width, int##width##_t, MIN, INT##width##_MAX, queue->terms.i##lane[at])          \
    DEFINE(max_i##width, int##width##_t, MAX, INT##width##_MIN, queue->terms.i##lane[at])

#define DEFINE_REALS(width, S)                                                                     \
    DEFINE(add_f##width, S, REAL_ADD, -0.0, queue->terms.f##width[at])                             \
    DEFINE(min_f##width, S, REAL_MIN, NAN, queue->terms.f##width[at])                              \
    DEFINE(max_f##width, S, REAL_MAX, NAN, queue->terms.f##width[at])

DEFINE_INTEGERS(8, 32)
DEFINE_INTEGERS(16, 32)
DEFINE_INTEGERS(32, 32)
DEFINE_INTEGERS(64, 64)
DEFINE_REALS(32, float)
DEFINE_REALS(64, double)

/* Counting has the place of a product, which is no update. */
enum { COUNT = SK_FOLD_MUL, OPERATOR_COUNT = SK_FOLD_MAX + 1 };

/* clang-format off */
#define INTEGER_ROW(sign, width)                                                                   \
    {[COUNT] = &count_u##width, [SK_FOLD_ADD] = &add_u##width, [SK_FOLD_AND] = &and_u##width,      \
     [SK_FOLD_OR] = &or_u##width, [SK_FOLD_XOR] = &xor_u##width,                                   \
     [SK_FOLD_MIN] = &min_##sign##width, [SK_FOLD_MAX] = &max_##sign##width}
#define REAL_ROW(width)                                                                            \
    {[SK_FOLD_ADD] = &add_f##width, [SK_FOLD_MIN] = &min_f##width, [SK_FOLD_MAX] = &max_f##width}
/* clang-format on */

const drain_loops *drain_loops_for(const sk_update *update) {
    static const drain_loops *const table[TYPE_SCALAR_COUNT][OPERATOR_COUNT] = {
        [TYPE_CHAR] = INTEGER_ROW(i, 8),   [TYPE_UCHAR] = INTEGER_ROW(u, 8),
        [TYPE_SHORT] = INTEGER_ROW(i, 16), [TYPE_USHORT] = INTEGER_ROW(u, 16),
        [TYPE_INT] = INTEGER_ROW(i, 32),   [TYPE_UINT] = INTEGER_ROW(u, 32),
        [TYPE_LONG] = INTEGER_ROW(i, 64),  [TYPE_ULONG] = INTEGER_ROW(u, 64),
        [TYPE_FLOAT] = REAL_ROW(32),       [TYPE_DOUBLE] = REAL_ROW(64)};
    return table[type_scalar_of(update->type)][update->counts ? COUNT : (int)update->op];
}
