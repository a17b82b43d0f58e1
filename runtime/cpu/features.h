/* Which SIMD levels the processor has and the operating system has switched on. */
#ifndef STREAMRT_CPU_FEATURES_H
#define STREAMRT_CPU_FEATURES_H

#include <streamrt/module.h>

/* What CPUID and XGETBV report. */
typedef struct cpu_features {
    uint32_t leaf1_ecx;
    uint32_t leaf7_ebx;
    uint32_t saved_state; /* XCR0: the registers that the system saves for each thread */
} cpu_features;

/* Null if an x86-64 processor with these features can run the target, or else why not. */
const char *cpu_obstacle(cpu_features features, sk_target_id target);

/* The best target of this processor, which also runs all before it. */
sk_target_id cpu_level(void);

/* `detail` tells what the target is, or why it cannot run. */
bool cpu_has(sk_target_id target, const char **detail);

#endif
