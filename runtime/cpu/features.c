/* Reads the processor's SIMD level. */
#include "cpu/features.h"

#include <stdatomic.h>

#define LEAF1_FMA (1U << 12)
#define LEAF1_OSXSAVE (1U << 27)
#define LEAF1_AVX (1U << 28)
#define LEAF7_AVX2 (1U << 5)
#define LEAF7_AVX512 (1U << 16 | 1U << 17 | 1U << 28 | 1U << 30 | 1U << 31) /* F DQ CD BW VL */
#define STATE_YMM 0x06U
#define STATE_ZMM 0xe0U

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

const char *cpu_obstacle(cpu_features features, sk_target_id target) {
    if (target <= SK_TARGET_SSE) {
        return NULL;
    }
    if (target == SK_TARGET_AVX512 && !has_all(features.leaf7_ebx, LEAF7_AVX512)) {
        return "the processor lacks AVX-512 (F, VL, BW, DQ and CD)";
    }
    if (!has_all(features.leaf1_ecx, LEAF1_AVX | LEAF1_FMA) ||
        !has_all(features.leaf7_ebx, LEAF7_AVX2)) {
        return "the processor lacks AVX2 or FMA";
    }
    if (!has_all(features.saved_state, STATE_YMM)) {
        return "the operating system has switched AVX off";
    }
    if (target == SK_TARGET_AVX512 && !has_all(features.saved_state, STATE_ZMM)) {
        return "the operating system has switched AVX-512 off";
    }
    return NULL;
}

#if defined(__x86_64__)

#include <cpuid.h>

static cpu_features read_features(void) {
    cpu_features features = {0};
    uint32_t unused[3];
    __get_cpuid(1, &unused[0], &unused[1], &features.leaf1_ecx, &unused[2]);
    __get_cpuid_count(7, 0, &unused[0], &features.leaf7_ebx, &unused[1], &unused[2]);
    /* Without this bit the instruction itself would trap. */
    if (has_all(features.leaf1_ecx, LEAF1_OSXSAVE)) {
        __asm__ volatile("xgetbv" : "=a"(features.saved_state), "=d"(unused[0]) : "c"(0));
    }
    return features;
}

static const char *x86_obstacle(sk_target_id target) {
    return cpu_obstacle(read_features(), target);
}

#else

static const char *x86_obstacle(sk_target_id target) {
    return target == SK_TARGET_SCALAR ? NULL : "the processor is not x86-64";
}

#endif

static const char *obstacle_here(sk_target_id target) {
#if defined(__aarch64__)
    return target == SK_TARGET_NEON ? NULL : x86_obstacle(target);
#else
    return target == SK_TARGET_NEON ? "the processor is not AArch64" : x86_obstacle(target);
#endif
}

/* CPUID takes microseconds in a virtual machine. Threads that race here store the same value. */
unsigned cpu_targets(void) {
    static atomic_uint known;
    unsigned targets = atomic_load_explicit(&known, memory_order_relaxed);
    if (targets == 0) {
        for (sk_target_id target = 0; target < SK_TARGET_SPU; target++) {
            targets |= obstacle_here(target) == NULL ? 1U << target : 0;
        }
        atomic_store_explicit(&known, targets, memory_order_relaxed);
    }
    return targets;
}

sk_target_id cpu_level(void) {
    return (sk_target_id)(31 - __builtin_clz(cpu_targets()));
}

bool cpu_has(sk_target_id target, const char **detail) {
#define DESCRIPTION(id, name, lanes, about) about,
    static const char *const descriptions[] = {SK_TARGETS(DESCRIPTION)};
#undef DESCRIPTION
    const bool available = cpu_targets() >> target & 1U;
    *detail = available ? descriptions[target] : obstacle_here(target);
    return available;
}
