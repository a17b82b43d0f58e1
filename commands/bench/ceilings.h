/* Measures the most that a target can do on this machine. */
#ifndef STREAMCC_COMMANDS_BENCH_CEILINGS_H
#define STREAMCC_COMMANDS_BENCH_CEILINGS_H

#include "trial/build.h"

enum { CEILING_SIZES = 32 };

/* Each is for a second, and 0 until it has been measured. */
typedef struct ceilings {
    double float_operations;
    double double_operations;
    double bytes[CEILING_SIZES]; /* over arrays of 2^i bytes in all */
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
double gauge_bytes(gauge *self, target_id id, double footprint);

#endif
