/* A pipeline's words in terms of the C API, so that its text is also a C function. */
#ifndef TESTS_PIPELINE_REFERENCE_H
#define TESTS_PIPELINE_REFERENCE_H

#include "trial.h"

typedef size_t ulong;
typedef uint8_t uchar;
#define int2(x, y) ((sk_int2){x, y})

static inline sk_int4 extent(const sk_stream *stream) {
    const sk_shape given = sk_stream_shape(stream);
    int32_t sides[4] = {1, 1, 1, 1};
    for (int axis = 0; axis < given.rank; axis++)
        sides[axis] = (int32_t)given.extent[given.rank - 1 - axis];
    return (sk_int4){sides[0], sides[1], sides[2], sides[3]};
}

static inline sk_shape shape_of(const int *extents, size_t rank) {
    sk_shape made = {.rank = (int)rank};
    for (size_t axis = 0; axis < rank; axis++)
        made.extent[axis] = (size_t)extents[axis];
    return made;
}

#define shape(...) shape_of((int[]){__VA_ARGS__}, sizeof(int[]){__VA_ARGS__} / sizeof(int))
#define box(...) trial_keep(sk_view_box(__VA_ARGS__))
#define stride(...) trial_keep(sk_view_stride(__VA_ARGS__))
#define reshape(...) trial_keep(sk_view_reshape(__VA_ARGS__))
#define transpose(...) trial_keep(sk_view_transpose(__VA_ARGS__))
#define resize(...) trial_keep(sk_view_resize(__VA_ARGS__))
#define swap sk_stream_swap
#define assign sk_stream_assign

/* That of stages.skh. */
static inline void nested_reference(sk_stream *source, sk_stream *r, T *sum) {
    sk_stream *const a = temporary(sk_stream_shape(source));
    sk_stream *const between = temporary(sk_stream_shape(source));
    assign(a, source);
    assign(r, between);
    update(a, r);
    clamped(r, between);
    join(between, a, r);
    total(r, sum);
}

#define nested nested_reference

#endif
