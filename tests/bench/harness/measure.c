/* Times one row. Results are checked first, and then the contenders take turns. */
#include "measure.h"

#include "cores.h"
#include "peers/ceilings.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { CEILING_RUNS = 9 };

static const double batch_seconds = 0.002; /* long enough to hide the clock and a device's wait */
static const double turn_seconds = 0.015;
static const double slow_seconds = 0.25;
static const double far_ahead = 1.2;

static int compare_doubles(const void *first, const void *second) {
    const double a = *(const double *)first;
    const double b = *(const double *)second;
    return (a > b) - (a < b);
}

spread measure_spread(const double *values, int count) {
    double sorted[MOST_ROUNDS];
    memcpy(sorted, values, (size_t)count * sizeof *values);
    qsort(sorted, (size_t)count, sizeof *sorted, compare_doubles);
    return (spread){sorted[0], (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                    sorted[count - 1]};
}

/* Calls that are quick are first run unmeasured, to wake the threads and to fill the caches. */
static double time_batches(const contender *self) {
    const double first = contender_time(self, 1);
    if (!(first < turn_seconds))
        return first;
    long calls = 1;
    while (contender_time(self, calls) < batch_seconds)
        calls *= 2;

    double batches[MOST_ROUNDS];
    int count = 0;
    double spent = 0;
    while (count < MOST_ROUNDS && spent < turn_seconds) {
        batches[count] = contender_time(self, calls);
        spent += batches[count++];
    }
    return measure_spread(batches, count).median / (double)calls;
}

static double take_turn(const contender *self) {
    if (self->work->row->suite == SUITE_GPU)
        return time_batches(self);
    cores_wait_until_idle();
    cores_bind_threads();
    const double seconds = time_batches(self);
    cores_free_threads();
    return seconds;
}

/* Tells whether another of the family was far ahead in both of the first two rounds. */
static bool is_outrun(const entrants *all, const timing *timings, int index) {
    const double own = fmin(timings[index].seconds[0], timings[index].seconds[1]);
    for (int i = 0; i < all->count; i++)
        if (timings[i].outcome == OUTCOME_TIMED &&
            strcmp(all->list[i].family, all->list[index].family) == 0 &&
            own > far_ahead * fmax(timings[i].seconds[0], timings[i].seconds[1]))
            return true;
    return false;
}

/* A slow peer on the CPU is timed only once, and one that is outrun twice. */
static void time_round(const contender *self, int round, bool outrun, timing *result) {
    const bool is_peer = self->entrant->as_peer || !self->entrant->target;
    const bool slow = round > 0 && is_peer && self->work->row->suite == SUITE_CPU &&
                      result->seconds[0] > slow_seconds;
    result->seconds[round] = slow || outrun ? result->seconds[round - 1] : take_turn(self);
    if (isnan(result->seconds[round]))
        result->outcome = OUTCOME_WRONG;
}

void measure_row(workload *work, const entrants *all, int rounds, timing *timings) {
    contender contenders[MOST_ENTRANTS];
    for (int i = 0; i < all->count; i++)
        timings[i].outcome = OUTCOME_ABSENT;
    /* The peers go first, so that one of them gives the expected results. */
    for (int targets = 0; targets < 2; targets++)
        for (int i = 0; i < all->count; i++)
            if ((all->list[i].target != NULL) == targets &&
                contender_open(&contenders[i], &all->list[i], work))
                timings[i].outcome =
                    contender_check(&contenders[i]) ? OUTCOME_TIMED : OUTCOME_WRONG;

    for (int round = 0; round < rounds; round++)
        for (int i = 0; i < all->count; i++)
            if (timings[i].outcome == OUTCOME_TIMED)
                time_round(&contenders[i], round, round >= 2 && is_outrun(all, timings, i),
                           &timings[i]);

    for (int i = 0; i < all->count; i++)
        if (timings[i].outcome != OUTCOME_ABSENT)
            contender_close(&contenders[i]);
}

static double best_rate(const ceiling *loop, void *memory) {
    double best = 0;
    for (int i = 0; i < CEILING_RUNS; i++) {
        const double start = data_seconds();
        const double amount = loop->run(memory);
        best = fmax(best, amount / (data_seconds() - start));
    }
    return best;
}

void measure_ceilings(void) {
    const module loaded = module_open("peers", "ceilings");
    const ceiling *loops = module_find(&loaded, "peer_ceilings");
    if (!loops) {
        printf("%-16s missing: %s\n", "ceilings", loaded.why_missing);
        return;
    }
    void *memory = data_allocate(CEILING_BYTES);
    loops->run(memory); /* starts the threads that are to be bound */
    cores_bind_threads();
    printf("\nCeilings, the best of %d runs:\n", CEILING_RUNS);
    for (; loops->name; loops++)
        printf("%-16s %4.0f %s\n", loops->name, 1e-9 * best_rate(loops, memory), loops->unit);
    cores_free_threads();
    free(memory);
}
