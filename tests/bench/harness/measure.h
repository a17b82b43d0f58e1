/* Times one row. Results are checked first, and then the contenders take turns. */
#ifndef STREAMCC_BENCH_MEASURE_H
#define STREAMCC_BENCH_MEASURE_H

#include "contender.h"

enum { MOST_ROUNDS = 99 };

typedef enum outcome { OUTCOME_ABSENT, OUTCOME_WRONG, OUTCOME_TIMED } outcome;

typedef struct timing {
    outcome outcome;
    double seconds[MOST_ROUNDS]; /* of a call, in each round */
} timing;

/* Fills in a timing for each entrant. */
void measure_row(workload *work, const entrants *all, int rounds, timing *timings);

/* Prints the most arithmetic and memory traffic that the CPU manages. */
void measure_ceilings(void);

typedef struct spread {
    double low, median, high;
} spread;

/* Of up to MOST_ROUNDS values. */
spread measure_spread(const double *values, int count);

#endif
