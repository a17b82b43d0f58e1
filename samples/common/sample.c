/* The plumbing of every sample's host program: arrays, streams, timing and the verdict. */
#define _GNU_SOURCE
#include "sample.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_SKIP = 77, MOST_HELD = 64 };

static const double timing_seconds = 0.03;

/* An emulator's times mean nothing, so there the work runs once, and none is printed. */
#ifdef SAMPLE_EMULATED
static const bool emulated = true;
#else
static const bool emulated = false;
#endif

typedef struct timer {
    int runs;
    double run_started;
    double total;
    double best;
} timer;

static struct {
    struct {
        void *array;
        sk_stream *stream;
    } held[MOST_HELD];
    size_t held_count;
    timer timers[2];
    bool wrong;
} sample;

void sample_start(void) {
    const char *wanted = getenv("SK_TARGET");
    if (!wanted || !*wanted || sk_use_target(wanted) == SK_OK)
        return;
    sk_target_info info;
    for (size_t i = 0; sk_describe_target(i, &info); i++) {
        if (strcmp(info.name, wanted) == 0 && !info.available) {
            printf("skipped: %s\n", info.detail);
            exit(EXIT_SKIP);
        }
    }
    exit(EXIT_FAILURE);
}

void sample_require(sk_status status) {
    if (status != SK_OK)
        exit(EXIT_FAILURE);
}

static size_t next_slot(void) {
    if (sample.held_count == MOST_HELD) {
        fputs("too many arrays and streams\n", stderr);
        exit(EXIT_FAILURE);
    }
    return sample.held_count++;
}

void *sample_array(sk_type type, size_t count) {
    return sample.held[next_slot()].array = data_allocate(count * sk_type_size(type));
}

void *sample_random(sk_type type, size_t count, double low, double high) {
    void *array = sample_array(type, count);
    data_fill(data_numbers(type, count, array), sample.held_count, low, high);
    return array;
}

sk_stream *sample_keep(sk_stream *stream) {
    if (!stream)
        exit(EXIT_FAILURE);
    return sample.held[next_slot()].stream = stream;
}

sk_stream *sample_stream(sk_type type, sk_shape shape, const void *contents) {
    sk_stream *stream = sample_keep(sk_stream_new(type, shape));
    if (contents)
        sample_require(sk_stream_upload(stream, contents));
    return stream;
}

/* The first run also pays for page faults, uploads and a device's compiler. */
bool sample_timing(sample_side side) {
    timer *clock = &sample.timers[side];
    sample_require(sk_sync());
    if (clock->runs > 1) {
        const double seconds = data_seconds() - clock->run_started;
        clock->total += seconds;
        if (clock->runs == 2 || seconds < clock->best)
            clock->best = seconds;
    }
    clock->runs++;
    clock->run_started = data_seconds();
    return emulated ? clock->runs == 1 : clock->total < timing_seconds;
}

void sample_expect(const char *what, bool right) {
    if (right)
        return;
    fprintf(stderr, "%s is wrong\n", what);
    sample.wrong = true;
}

void sample_compare(const char *what, const sk_stream *actual, const void *expected,
                    tolerance allowed) {
    const sk_type type = sk_stream_type(actual);
    const size_t count = sk_stream_count(actual);
    void *copy = sample_array(type, count);
    sample_require(sk_stream_download(actual, copy));
    sample_expect(what, data_agree(data_numbers(type, count, copy), expected, allowed));
}

int sample_finish(void) {
    const double kernel = sample.timers[SAMPLE_KERNEL].best;
    const double plain = sample.timers[SAMPLE_PLAIN].best;
    for (size_t i = 0; i < sample.held_count; i++) {
        sample_require(sk_stream_free(sample.held[i].stream));
        free(sample.held[i].array);
    }
    printf("%-14s %-7s ", program_invocation_short_name, sk_target());
    if (!emulated)
        printf("%9.3f ms   plain C %9.3f ms  %6.1fx   ", 1e3 * kernel, 1e3 * plain, plain / kernel);
    puts(sample.wrong ? "WRONG" : "ok");
    return sample.wrong ? EXIT_FAILURE : EXIT_SUCCESS;
}
