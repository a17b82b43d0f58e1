/* What the passes know of each target. */
#ifndef STREAMCC_PASSES_TARGET_H
#define STREAMCC_PASSES_TARGET_H

#include <stdbool.h>
#include <stdint.h>
#include <streamrt/targets.h>

#define TARGET_ID(id, ...) TARGET_##id,
typedef enum target_id { SK_TARGETS(TARGET_ID) TARGET_COUNT } target_id;
#undef TARGET_ID

/* What -target=cpu stands for. */
#define TARGET_BIT(id, ...) | 1U << TARGET_##id
enum { TARGET_NATIVE_SET = 0U SK_NATIVE_TARGETS(TARGET_BIT) };
#define TARGET_CPU_SET (TARGET_NATIVE_SET ? (uint32_t)TARGET_NATIVE_SET : 1U << TARGET_SCALAR)

typedef enum math_mode { MATH_DEFAULT, MATH_STRICT, MATH_FAST } math_mode;

typedef struct target {
    const char *name;
    uint32_t lanes;     /* 32-bit lanes in a register */
    uint32_t registers; /* that hold such values */
    bool fma;
    bool device;
    uint32_t shared_bytes; /* that every device of the kind gives a group */
    /* Library functions that the target's own, within the same bounds, replace. Ends in null, or is
     * null. */
    const char *const *native_math;
    const char *architecture; /* the macro of the C compilers that can build it, or null for all */
    bool streams;             /* it has stores that go past the cache */
    bool big_endian;
    bool loads_apart; /* no operand can be in memory, so each spill costs instructions */
} target;

extern const target targets[TARGET_COUNT];

#endif
