/* Times calls on streams that stay where the target works on them. */
#ifndef STREAMCC_COMMANDS_TRIAL_TIMER_H
#define STREAMCC_COMMANDS_TRIAL_TIMER_H

#include "binding/call.h"

enum { TIMER_MOST_SAMPLES = 512 };

typedef struct timer {
    call streams;
    uint32_t batch;   /* the calls in a sample */
    bool restores;    /* what the kernel changes in place is put back before each */
    sk_status status; /* of the first failure, after which every time is infinite */
} timer;

/* Seconds for one call. */
typedef struct samples {
    double seconds[TIMER_MOST_SAMPLES];
    uint32_t count;
} samples;

double timer_now(void);

const char *timer_text(arena *memory, double seconds); /* "1.25 ms" */

/* Makes the first calls, which may compile. The timer then serves any code for the same kernel and
 * target, and leaves the inputs as they are. Call timer_close either way. */
sk_status timer_open(timer *self, arguments *inputs, const sk_kernel *code);
void timer_close(timer *self);

void timer_sample(timer *self, const sk_kernel *code, samples *into);

/* Takes samples for about so long, and at least three. */
void timer_repeat(timer *self, const sk_kernel *code, double seconds, samples *into);

/* The time that this share of the samples is below: 0 gives the least, and 0.5 the median. */
double samples_quantile(samples *self, double share);

#endif
