/* Which SIMD levels the processor has and the operating system has switched on. */
#ifndef STREAMRT_CPU_FEATURES_H
#define STREAMRT_CPU_FEATURES_H

#include <streamrt/module.h>
#include <streamrt/targets.h>

/* What CPUID and XGETBV report. */
typedef struct cpu_features {
    uint32_t leaf1_ecx;
    uint32_t leaf7_ebx;
    uint32_t saved_state; /* XCR0: the registers that the system saves for each thread */
} cpu_features;

/* Null if an x86-64 processor with these features can run the target, or else why not. */
const char *cpu_obstacle(cpu_features features, sk_target_id target);

/* Bit t is set where this processor runs target t. */
unsigned cpu_targets(void);

/* The best of those. */
sk_target_id cpu_level(void);

/* The 32-bit lanes of a target's registers. */
static inline int cpu_lanes(sk_target_id target) {
#define LANES(id, name, lanes, about) lanes,
    static const int all[] = {SK_TARGETS(LANES)};
#undef LANES
    return all[target];
}

/* `detail` tells what the target is, or why it cannot run. */
bool cpu_has(sk_target_id target, const char **detail);

#endif
