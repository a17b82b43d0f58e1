/* The plumbing of every sample's host program. What it hands out lasts until sample_finish. */
#ifndef STREAMCC_SAMPLES_SAMPLE_H
#define STREAMCC_SAMPLES_SAMPLE_H

#include "data.h"
#include "plain.h"

/* Ends the program with status 77, which test runners take as a skip, if SK_TARGET names a target
 * that this machine lacks. */
void sample_start(void);

/* Ends the program unless the call succeeded. The runtime has already said why. */
void sample_require(sk_status status);

/* An array of `count` elements, with every number drawn from [low, high). */
void *sample_random(sk_type type, size_t count, double low, double high);

/* An array of `count` elements, to be filled. */
void *sample_array(sk_type type, size_t count);

/* Takes over a new stream or view, and ends the program if that is null. */
sk_stream *sample_keep(sk_stream *stream);

/* A stream that the runtime owns, so that it can stay on a GPU. It starts as a copy of `contents`,
 * or as zeros if that is null. */
sk_stream *sample_stream(sk_type type, sk_shape shape, const void *contents);

/* `while (sample_timing(side)) work();` runs the work at least twice, and keeps the best time. */
typedef enum sample_side { SAMPLE_PLAIN, SAMPLE_KERNEL } sample_side;
bool sample_timing(sample_side side);

/* Each makes the sample fail, and names `what`, if the result is not as expected. */
void sample_expect(const char *what, bool right);
void sample_compare(const char *what, const sk_stream *actual, const void *expected,
                    tolerance allowed);

/* Prints the times and the verdict, frees everything, and returns the exit status. */
int sample_finish(void);

#endif
