/* What generate.py gives compare.c. T is the type of the elements. */
#ifndef TESTS_PIPELINE_TRIAL_H
#define TESTS_PIPELINE_TRIAL_H

#include <streamrt.h>

#define ELEMENT _Generic((T)0, float : SK_FLOAT, default : SK_INT)

typedef struct trial {
    const char *name;
    sk_status (*pipeline)(int32_t steps, const sk_stream *a, sk_stream *b, sk_stream *c, T *k);
    void (*reference)(int steps, sk_stream *a, sk_stream *b, sk_stream *c, T *k);
} trial;

extern const trial trials[]; /* ends with a null name */

/* Frees the stream when the trial ends. */
sk_stream *trial_keep(sk_stream *stream);

/* A zeroed stream that is kept so. */
sk_stream *temporary(sk_shape shape);

#endif
