/* One entrant on one row: its copies of the arrays, and calls of its code. */
#ifndef STREAMCC_BENCH_CONTENDER_H
#define STREAMCC_BENCH_CONTENDER_H

#include "entrants.h"

/* One row's arrays in host memory. Contenders on the CPU all work on these same ones. */
typedef struct workload {
    const problem *problem;
    const problem *at_run_time; /* the same through libstreamjit, or null */
    double first_call;          /* of that: the seconds, with those of compiling */
    const row *row;
    bool in_double;
    int threads;
    plan plan;
    int array_count;
    void *arrays[MOST_ARRAYS];
    void *expected[MOST_ARRAYS]; /* the results of the first contender that was checked */
    bool has_expected;
} workload;

void workload_open(workload *self);
void workload_close(workload *self);

/* What one call has to read and write. */
double workload_bytes(const workload *self);

typedef struct contender {
    const entrant *entrant;
    workload *work;
    const module *module; /* this and the next three are for a peer */
    peer_function *function;
    peer_call *call;
    const device_memory *device;
    argument arguments[MOST_ARRAYS];
} contender;

/* Tells whether the entrant takes part in this row. */
bool contender_open(contender *self, const entrant *entrant, workload *work);
void contender_close(contender *self);

/* Gives the seconds that so many calls take in all, or NaN if one fails. */
double contender_time(const contender *self, long calls);

/* Makes one call on fresh arrays, and tells whether its results are right. */
bool contender_check(const contender *self);

#endif
