/* The functions of cells.h for one width of vector. A file includes this once, after it defines
 * CELLS_NAME, CELLS_BYTES, CELLS_NARROWER and CELLS_TARGET, and the lists of even and odd lanes. */
#include "core/fold.h"
#include "core/type.h"
#include "cpu/cells.h"

#include <string.h>

#define INLINE static inline __attribute__((always_inline)) CELLS_TARGET
#define VECTOR __attribute__((vector_size(CELLS_BYTES)))

typedef uint32_t words VECTOR;
typedef uint64_t long_words VECTOR;
typedef int32_t ints VECTOR;
typedef int64_t longs VECTOR;
typedef float floats VECTOR;
typedef double doubles VECTOR;

typedef struct operation {
    type_scalar scalar;
    sk_fold_op op;
} operation;

static inline int64_t size_of(operation how) {
    return how.scalar == TYPE_LONG || how.scalar == TYPE_ULONG || how.scalar == TYPE_DOUBLE ? 8 : 4;
}

INLINE words load(const char *from) {
    words value;
    memcpy(&value, from, sizeof value);
    return value;
}

INLINE void store(char *to, words value) {
    memcpy(to, &value, sizeof value);
}

INLINE words pick(words mask, words set, words clear) {
    return (mask & set) | (~mask & clear);
}

/* Only NaN differs from itself, and a minimum or a maximum ignores it. */
#define COMBINE(type, op, left, right)                                                             \
    ((op) == SK_FOLD_ADD   ? (words)((type)(left) + (type)(right))                                 \
     : (op) == SK_FOLD_MUL ? (words)((type)(left) * (type)(right))                                 \
                           : EXTREME(type, op, left, right))
#define EXTREME(type, op, left, right)                                                             \
    pick((op) == SK_FOLD_MIN                                                                       \
             ? (words)(((type)(right) < (type)(left)) | ((type)(left) != (type)(left)))            \
             : (words)(((type)(left) < (type)(right)) | ((type)(left) != (type)(left))),           \
         right, left)

/* NOLINTBEGIN(misc-redundant-expression, readability-function-cognitive-complexity) */
INLINE words combine(operation how, words left, words right) {
    const bool compares = how.op == SK_FOLD_MIN || how.op == SK_FOLD_MAX;
    if (how.scalar == TYPE_FLOAT) {
        return COMBINE(floats, how.op, left, right);
    }
    if (how.scalar == TYPE_DOUBLE) {
        return COMBINE(doubles, how.op, left, right);
    }
    if (how.op == SK_FOLD_AND || how.op == SK_FOLD_OR || how.op == SK_FOLD_XOR) {
        return how.op == SK_FOLD_AND  ? left & right
               : how.op == SK_FOLD_OR ? left | right
                                      : left ^ right;
    }
    if (size_of(how) == 8) {
        return compares && how.scalar == TYPE_LONG ? EXTREME(longs, how.op, left, right)
                                                   : COMBINE(long_words, how.op, left, right);
    }
    return compares && how.scalar != TYPE_UINT ? EXTREME(ints, how.op, left, right)
                                               : COMBINE(words, how.op, left, right);
}
/* NOLINTEND(misc-redundant-expression, readability-function-cognitive-complexity) */

/* A mask of the first so many bytes. */
INLINE words first_bytes(int64_t count) {
    static const int32_t offsets[] = {0, 4, 8, 12, 16, 20, 24, 28, 32, 36, 40, 44, 48, 52, 56, 60};
    return (words)((ints)load((const char *)offsets) < (int32_t)count);
}

/* One vector from each of `turns` turns, and from a last one that `mask` cuts short. */
INLINE words wind_vector(operation how, const char *from, int64_t turns, int64_t step, words start,
                         const words *mask) {
    words sum = mask ? pick(*mask, load(from + turns * step), start) : load(from);
    for (int64_t turn = mask ? 0 : 1; turn < turns; turn++) {
        sum = combine(how, sum, load(from + turn * step));
    }
    return sum;
}

INLINE void wind_by(operation how, sk_cell first, char *to, int64_t length, cells_runs from) {
    const words start =
        size_of(how) == 8 ? (words)((long_words){0} + first.u64) : (words){0} + first.u32;
    const int64_t step = length * size_of(how);
    const int64_t turns = from.length / length;
    const int64_t rest = from.length % length * size_of(how);
    for (int64_t run = 0; run < from.count; run++, to += step, from.data += turns * step + rest) {
        if (step <= CELLS_BYTES) {
            const words mask = first_bytes(rest);
            store(to, wind_vector(how, from.data, turns, step, start, &mask));
            continue;
        }
        int64_t at = 0;
        for (; at < rest; at += CELLS_BYTES) {
            const words mask = first_bytes(rest - at);
            store(to + at, wind_vector(how, from.data + at, turns, step, start, &mask));
        }
        for (; at < step; at += CELLS_BYTES) {
            store(to + at,
                  turns ? wind_vector(how, from.data + at, turns, step, start, NULL) : start);
        }
    }
}

INLINE void halve_by(operation how, char *to, int64_t count, const char *from) {
    for (int64_t at = 0; at < count * size_of(how); at += CELLS_BYTES) {
        const words low = load(from + 2 * at);
        const words high = load(from + 2 * at + CELLS_BYTES);
        const long_words long_low = (long_words)low;
        const long_words long_high = (long_words)high;
        store(to + at,
              size_of(how) == 8
                  ? combine(how,
                            (words)__builtin_shufflevector(long_low, long_high, CELLS_LONG_EVEN),
                            (words)__builtin_shufflevector(long_low, long_high, CELLS_LONG_ODD))
                  : combine(how, __builtin_shufflevector(low, high, CELLS_EVEN),
                            __builtin_shufflevector(low, high, CELLS_ODD)));
    }
}

/* The commonest operations get loops of their own. The others are chosen for each vector. */
#define DISPATCH(function, fold, ...)                                                              \
    do {                                                                                           \
        const operation how = {type_scalar_of((fold)->type), (fold)->op};                          \
        if (how.scalar == TYPE_FLOAT && how.op == SK_FOLD_ADD) {                                   \
            function((operation){TYPE_FLOAT, SK_FOLD_ADD}, __VA_ARGS__);                           \
        } else if (how.scalar == TYPE_DOUBLE && how.op == SK_FOLD_ADD) {                           \
            function((operation){TYPE_DOUBLE, SK_FOLD_ADD}, __VA_ARGS__);                          \
        } else if (how.scalar == TYPE_FLOAT && how.op == SK_FOLD_MAX) {                            \
            function((operation){TYPE_FLOAT, SK_FOLD_MAX}, __VA_ARGS__);                           \
        } else if (how.scalar == TYPE_FLOAT && how.op == SK_FOLD_MIN) {                            \
            function((operation){TYPE_FLOAT, SK_FOLD_MIN}, __VA_ARGS__);                           \
        } else if (size_of(how) == 4 && how.op == SK_FOLD_ADD) {                                   \
            function((operation){TYPE_UINT, SK_FOLD_ADD}, __VA_ARGS__);                            \
        } else {                                                                                   \
            function(how, __VA_ARGS__);                                                            \
        }                                                                                          \
    } while (0)

CELLS_TARGET static void wind(const sk_fold *fold, char *to, int64_t length, cells_runs from) {
    const sk_cell start = fold_start(fold);
    DISPATCH(wind_by, fold, start, to, length, from);
}

CELLS_TARGET static void halve(const sk_fold *fold, char *to, int64_t count, const char *from) {
    DISPATCH(halve_by, fold, to, count, from);
}

const cells_functions CELLS_NAME = {CELLS_BYTES, CELLS_NARROWER, wind, halve};
