/* SK_PROFILE=1: the calls, time and bytes of each kernel, printed when the process exits. */
#ifndef STREAMRT_CORE_PROFILE_H
#define STREAMRT_CORE_PROFILE_H

#include <streamrt.h>

/* The parts of a call that are not the running of its kernel. */
typedef enum profile_cost {
    PROFILE_UPLOAD,
    PROFILE_DOWNLOAD,
    PROFILE_SETUP, /* opening a device, and compiling for it */
    PROFILE_COST_COUNT
} profile_cost;

/* Set before main. While it is false, the functions below do nothing. */
extern __attribute__((visibility("hidden"))) bool profile_is_on;

/* Both bracket a public call on one thread. `bytes` are those of the streams that it takes. */
void profile_begin(void);
void profile_end(const char *function, const char *target, size_t bytes);

/* Charges the thread's call with the time since profile_clock gave `start`. */
double profile_clock(void);
void profile_charge(profile_cost cost, double start, size_t bytes);

#endif
