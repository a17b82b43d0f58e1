/* Measures the most that a target can do on this machine. */
#ifndef STREAMCC_COMMANDS_BENCH_CEILINGS_H
#define STREAMCC_COMMANDS_BENCH_CEILINGS_H

#include "trial/build.h"
#include "trial/probe.h"

typedef struct bandwidth {
    size_t footprint;
    bool in_place;
    double bytes;
} bandwidth;

/* Each is for a second, and 0 until it has been measured. */
typedef struct ceilings {
    double float_operations;
    double double_operations;
    bandwidth *bandwidths;
    uint32_t bandwidth_count;
} ceilings;

/* It must not be moved. */
typedef struct gauge {
    arena memory;
    text messages;
    front_result front;
    double seconds; /* for each kernel that it times */
    ceilings known[TARGET_COUNT];
} gauge;

/* False after a message. Call gauge_close either way. */
bool gauge_open(gauge *self, double seconds);
void gauge_close(gauge *self);

/* Each measures at most once, and gives 0 if it cannot. */
double gauge_operations(gauge *self, target_id id, bool of_doubles);
double gauge_bytes(gauge *self, target_id id, const workload *work);

#endif
