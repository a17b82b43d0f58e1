/* Interprets a call to learn whether its arguments suit the kernel, and how much work it is. */
#ifndef STREAMCC_COMMANDS_TRIAL_PROBE_H
#define STREAMCC_COMMANDS_TRIAL_PROBE_H

#include "binding/arguments.h"
#include "ir/interpret.h"
#include "jit/program.h"
#include "trial/addresses.h"
#include "trial/uses.h"

typedef struct probe_options {
    /* Unless it is null, only some instances are interpreted, and the counts are estimates. This
     * then runs the calls of a pipeline. */
    const program *code;
    double budget;      /* of nodes to interpret */
    addresses *reached; /* unless it is null, takes each region that is entered */
} probe_options;

typedef struct workload {
    double nodes;
    double float_operations;
    double double_operations;
    double bytes;     /* of the arguments, each counted once for reading and once for writing */
    double footprint; /* those of them that are distinct */
} workload;

typedef struct probe_result {
    ir_outcome outcome;
    dimension blamed; /* for a failed subscript */
    workload work;
    double spent; /* of the budget */
} probe_result;

/* The arguments are as for execute_layout. A sample of a kernel writes nothing, so those may then
 * be the same. */
probe_result probe_run(const probe_options *options, const arguments *inputs,
                       const arguments *results);

#endif
