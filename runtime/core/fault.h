/* Turns the fault that a kernel recorded into a status and a message. */
#ifndef STREAMRT_CORE_FAULT_H
#define STREAMRT_CORE_FAULT_H

#include "core/launch.h"

/* As much of a launch as it takes to explain a fault, perhaps long after the call has returned. */
typedef struct fault_context {
    const sk_kernel *kernel;
    int rank;
    int64_t extent[4];
    int64_t merged_extent[4];
    int64_t first; /* the number of the instance that the code knows as position 0 */
} fault_context;

fault_context fault_context_of(const launch *call);

/* A failure of the target itself, and not of a check. The text must last. */
sk_fault fault_of_target(const char *text);

/* Drafts the message. The status is never SK_OK. */
sk_status fault_report(const fault_context *context, const sk_fault *fault);

#endif
