/* A sample is a batch of calls that ends with a wait. What a kernel changes in place is put back
 * before each, so that it does not time a sorted array or a field that has decayed. */
#include "trial/timer.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { FEWEST_SAMPLES = 3, LONGEST_BATCH = 1 << 14, LONGEST_BATCH_IN_PLACE = 16 };

#define BATCH_SECONDS 1e-3

double timer_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

const char *timer_text(arena *memory, double seconds) {
    static const char *const units[] = {"s", "ms", "us", "ns"};
    size_t unit = 0;
    for (; seconds < 1 && unit + 1 < COUNT_OF(units); unit++)
        seconds *= 1000;
    return arena_format(memory, "%.*f %s",
                        seconds >= 100  ? 0
                        : seconds >= 10 ? 1
                                        : 2,
                        seconds, units[unit]);
}

static bool is_changed_in_place(const argument *item) {
    return argument_is_stream(item->param) && item->param->inout;
}

static double run_batch(timer *self, const sk_kernel *code) {
    const arguments *inputs = self->streams.bound;
    for (uint32_t i = 0; i < inputs->count && self->status == SK_OK; i++)
        if (self->restores && is_changed_in_place(&inputs->items[i]))
            self->status = sk_stream_upload(self->streams.args[i], inputs->items[i].contents.data);
    self->status = self->status == SK_OK ? sk_sync() : self->status;
    const double start = timer_now();
    for (uint32_t i = 0; i < self->batch && self->status == SK_OK; i++)
        self->status = sk_launch(code, self->streams.args);
    self->status = self->status == SK_OK ? sk_sync() : self->status;
    return self->status == SK_OK ? (timer_now() - start) / self->batch : INFINITY;
}

static uint32_t longest_batch(const arguments *inputs) {
    for (uint32_t i = 0; i < inputs->count; i++)
        if (is_changed_in_place(&inputs->items[i]))
            return inputs->kernel->pipeline ? 1 : LONGEST_BATCH_IN_PLACE;
    return LONGEST_BATCH;
}

sk_status timer_open(timer *self, arguments *inputs, const sk_kernel *code) {
    *self = (timer){.batch = 1, .restores = true};
    self->status = call_open(&self->streams, inputs, code, true);
    run_batch(self, code);
    while (self->batch < longest_batch(inputs) &&
           run_batch(self, code) * self->batch < BATCH_SECONDS)
        self->batch *= 4;
    return self->status;
}

void timer_close(timer *self) {
    self->streams.owns_streams = false; /* so that no results come back */
    if (self->streams.bound)
        call_close(&self->streams);
}

void timer_sample(timer *self, const sk_kernel *code, samples *into) {
    const double seconds = run_batch(self, code);
    if (into->count < TIMER_MOST_SAMPLES)
        into->seconds[into->count++] = seconds;
}

void timer_repeat(timer *self, const sk_kernel *code, double seconds, samples *into) {
    const double start = timer_now();
    do {
        const double before = timer_now();
        timer_sample(self, code, into);
        /* A long measurement takes longer samples, to have room for them. */
        if ((timer_now() - before) * TIMER_MOST_SAMPLES < seconds &&
            self->batch < longest_batch(self->streams.bound))
            self->batch *= 2;
    } while (self->status == SK_OK && into->count < TIMER_MOST_SAMPLES &&
             (into->count < FEWEST_SAMPLES || timer_now() - start < seconds));
}

static int compare_times(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

double samples_quantile(samples *self, double share) {
    qsort(self->seconds, self->count, sizeof *self->seconds, compare_times);
    return self->seconds[lround(share * (self->count - 1))];
}
