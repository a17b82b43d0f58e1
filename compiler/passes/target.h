/* What the passes know of each target. */
#ifndef STREAMCC_PASSES_TARGET_H
#define STREAMCC_PASSES_TARGET_H

#include <stdbool.h>
#include <stdint.h>

typedef enum target_id {
    TARGET_SCALAR,
    TARGET_SSE,
    TARGET_AVX2,
    TARGET_AVX512,
    TARGET_NEON,
    TARGET_SPU,
    TARGET_OPENCL,
    TARGET_CUDA,
    TARGET_COUNT
} target_id;

/* What -target=cpu stands for. */
#if defined(__x86_64__)
#define TARGET_CPU_SET (1U << TARGET_SSE | 1U << TARGET_AVX2 | 1U << TARGET_AVX512)
#elif defined(__aarch64__)
#define TARGET_CPU_SET (1U << TARGET_NEON)
#else
#define TARGET_CPU_SET (1U << TARGET_SCALAR)
#endif

typedef enum math_mode { MATH_DEFAULT, MATH_STRICT, MATH_FAST } math_mode;

typedef struct target {
    const char *name;
    uint32_t lanes;     /* 32-bit lanes in a register */
    uint32_t registers; /* that hold such values */
    bool fma;
    bool device;
    uint32_t shared_bytes; /* that every device of the kind gives a group */
    /* Library functions that the target's own, within the same bounds, replace. Ends in null. */
    const char *const *native_math;
    const char *architecture; /* the macro of the C compilers that can build it, or null for all */
    bool streams;             /* it has stores that go past the cache */
    bool big_endian;
    bool loads_apart; /* no operand can be in memory, so each spill costs instructions */
} target;

extern const target targets[TARGET_COUNT];

#endif
