/* What `streamcc bench` measured, and the forms that it is written in. */
#ifndef STREAMCC_COMMANDS_BENCH_REPORT_H
#define STREAMCC_COMMANDS_BENCH_REPORT_H

#include "base/text.h"
#include "passes/target.h"
#include "trial/probe.h"

/* One kernel on one target. Ceilings are for a second, and 0 where the kernel needs none. */
typedef struct measurement {
    const char *kernel;
    target_id target;
    const char *device;
    const char *arguments;
    const char *problem; /* unless it is null, the rest is 0 */
    bool is_tuned;
    bool is_counted; /* or else the work has no operations */
    workload work;
    double seconds; /* the median */
    double least_seconds;
    double spread; /* between the quartiles, as a share of the median */
    uint32_t samples;
    double float_ceiling;
    double double_ceiling;
    double byte_ceiling;
} measurement;

typedef struct report {
    const char *path;
    measurement *rows; /* by kernel, then by target */
    uint32_t count;
} report;

static inline double measurement_operations(const measurement *m) {
    return m->work.float_operations + m->work.double_operations;
}

/* Whether arithmetic sets its ceiling, and not memory. */
bool measurement_computes(const measurement *m);

/* Prints a heading first, unless the row before has the same. `before` may be null. */
void report_row(text *out, const measurement *m, const measurement *before);
void report_json(text *out, const report *all);

/* ---- plot.c ---- */

void report_plot(text *out, const report *all);

/* ---- quote.c. Bytes that are not UTF-8 become U+FFFD. ---- */

void quote_json(text *out, const char *string);
void quote_xml(text *out, const char *string);

#endif
