/* What the runtime must know of, and preserve in, the process that hosts it. */
#ifndef STREAMRT_CORE_PROCESS_H
#define STREAMRT_CORE_PROCESS_H

#include <stdbool.h>
#include <stdint.h>

/* True in the child of a process that had other threads, where OpenMP would wait for them. */
bool process_lost_threads(void);

/* How many of OpenMP's threads should share a copy of so many bytes. */
int process_copying_threads(int64_t bytes);

/* Kernels and drivers run with rounding to nearest, subnormals and no traps. process_enter_floats
 * sets that up on the calling thread, and process_leave_floats puts back what was there. */
#if defined(__x86_64__)

typedef unsigned process_floats;

#define PROCESS_MXCSR_DEFAULT 0x1f80U
#define PROCESS_MXCSR_FLAGS 0x3fU

static inline process_floats process_enter_floats(void) {
    const process_floats saved = __builtin_ia32_stmxcsr();
    if ((saved & ~PROCESS_MXCSR_FLAGS) != PROCESS_MXCSR_DEFAULT) {
        __builtin_ia32_ldmxcsr(PROCESS_MXCSR_DEFAULT);
    }
    return saved;
}

static inline void process_leave_floats(process_floats saved) {
    __builtin_ia32_ldmxcsr(saved);
}

#else

#include <fenv.h>

typedef fenv_t process_floats;

static inline process_floats process_enter_floats(void) {
    process_floats saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}

static inline void process_leave_floats(process_floats saved) {
    fesetenv(&saved);
}

#endif

#endif
