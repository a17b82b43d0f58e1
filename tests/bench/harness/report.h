/* Prints a line for each row, and the geometric means. */
#ifndef STREAMCC_BENCH_REPORT_H
#define STREAMCC_BENCH_REPORT_H

#include "measure.h"

typedef struct report {
    const entrants *all;
    int rounds;
    bool every_variant;
    bool any_wrong;
    struct {
        double logarithms;
        int rows;
        double worst;
        char worst_row[64];
    } means[MOST_ENTRANTS]; /* at the index of each family's first member */
} report;

void report_start(const report *self);
void report_row(report *self, const char *name, const workload *work, const timing *timings);
void report_finish(const report *self);

#endif
