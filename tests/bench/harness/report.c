/* Prints a line for each row, and the geometric means. */
#include "report.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

void report_start(const report *self) {
    printf(
        "\nTimes are medians of %d rounds. A ratio is that time over the time of %s: above 1, %s "
        "is ahead.\nIts range over the rounds follows it.\n\n",
        self->rounds, self->all->list[0].name, self->all->list[0].name);
}

static double median(const report *self, const timing *result) {
    return measure_spread(result->seconds, self->rounds).median;
}

static void print_time(double seconds) {
    if (seconds < 1e-6)
        printf("%6.1f ns", 1e9 * seconds);
    else if (seconds < 1e-4)
        printf("%6.2f us", 1e6 * seconds);
    else
        printf("%6.*f ms", seconds < 1e-2 ? 3 : seconds < 1 ? 1 : 0, 1e3 * seconds);
}

static void print_subject(const report *self, const workload *work, const timing *subject) {
    const double seconds = median(self, subject);
    const double flops = work->plan.flops;
    print_time(seconds);
    printf(" %6.0f %-7s", 1e-9 * (flops > 0 ? flops : workload_bytes(work)) / seconds,
           flops > 0 ? "GFLOP/s" : "GB/s");
}

static spread ratio_to_subject(const report *self, const timing *timings, int index) {
    double ratios[MOST_ROUNDS];
    for (int round = 0; round < self->rounds; round++)
        ratios[round] = timings[index].seconds[round] / timings[0].seconds[round];
    return measure_spread(ratios, self->rounds);
}

static void print_rival(const report *self, const char *label, const timing *timings, int index) {
    printf(" | %s ", label);
    print_time(median(self, &timings[index]));
    if (timings[0].outcome != OUTCOME_TIMED)
        return;
    const spread ratio = ratio_to_subject(self, timings, index);
    const int digits = ratio.median < 10 ? 2 : ratio.median < 100 ? 1 : 0;
    printf(" %4.*fx (%.*f-%.*f)", digits, ratio.median, digits, ratio.low, digits, ratio.high);
}

static bool same_family(const report *self, int first, int second) {
    return strcmp(self->all->list[first].family, self->all->list[second].family) == 0;
}

/* The index of the fastest in the family that starts at `first`, or 0 if none was timed. */
static int fastest_of_family(const report *self, const timing *timings, int first) {
    int best = 0;
    for (int i = first; i < self->all->count && same_family(self, first, i); i++)
        if (timings[i].outcome == OUTCOME_TIMED &&
            (!best || median(self, &timings[i]) < median(self, &timings[best])))
            best = i;
    return best;
}

static void count_ratio(report *self, int family, const char *name, double ratio) {
    self->means[family].logarithms += log(ratio);
    if (self->means[family].rows++ == 0 || ratio < self->means[family].worst) {
        self->means[family].worst = ratio;
        snprintf(self->means[family].worst_row, sizeof self->means->worst_row, "%s", name);
    }
}

static void report_family(report *self, const char *name, const workload *work,
                          const timing *timings, int first) {
    const int best = fastest_of_family(self, timings, first);
    if (!best)
        return;
    print_rival(self, self->all->list[first].family, timings, best);
    if (self->all->list[first].at_run_time)
        printf(", first %.0f ms", 1e3 * work->first_call);
    if (timings[0].outcome == OUTCOME_TIMED && work->row->kind != ROW_OVERHEAD)
        count_ratio(self, first, name, ratio_to_subject(self, timings, best).median);
}

static void report_faults(report *self, const timing *timings) {
    bool compared = false;
    for (int i = 0; i < self->all->count; i++) {
        compared |= !self->all->list[i].target && timings[i].outcome == OUTCOME_TIMED;
        if (timings[i].outcome == OUTCOME_WRONG) {
            printf(" | %s is WRONG", self->all->list[i].name);
            self->any_wrong = true;
        }
    }
    puts(compared ? "" : " | not checked: no peer has it");
}

void report_row(report *self, const char *name, const workload *work, const timing *timings) {
    printf("%-25s", name);
    if (timings[0].outcome == OUTCOME_TIMED)
        print_subject(self, work, &timings[0]);
    /* The targets, which come first among the entrants, are printed last. */
    for (int targets = 0; targets < 2; targets++)
        for (int i = 1; i < self->all->count; i++)
            if ((self->all->list[i].target != NULL) == targets && !same_family(self, i - 1, i))
                report_family(self, name, work, timings, i);
    report_faults(self, timings);

    for (int i = 1; i < self->all->count && self->every_variant; i++) {
        if (timings[i].outcome != OUTCOME_TIMED)
            continue;
        print_rival(self, self->all->list[i].name, timings, i);
        putchar('\n');
    }
}

void report_finish(const report *self) {
    putchar('\n');
    for (int i = 1; i < self->all->count; i++)
        if (self->means[i].rows > 1)
            printf("geometric mean beside %-8s %6.2fx over %d rows; the worst is %.2fx, %s\n",
                   self->all->list[i].family, exp(self->means[i].logarithms / self->means[i].rows),
                   self->means[i].rows, self->means[i].worst, self->means[i].worst_row);
}
