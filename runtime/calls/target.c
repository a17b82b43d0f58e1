/* The process's choice of target, from SK_TARGET or sk_use_target, and each module's own. */
#include "calls/target.h"

#include "core/error.h"
#include "cpu/features.h"
#include "device/device.h"
#include "spu/pool.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <streamrt/dynamic.h>
#include <string.h>

/* A choice is an sk_target_id or one of these. */
enum { CHOICE_CPU = SK_TARGET_COUNT, CHOICE_BEST, CHOICE_UNKNOWN, CHOICE_UNREAD };

#define CPU_TARGETS ((1U << SK_TARGET_SPU) - 1)

#define NAME(id, name, ...) #name,
#define IN_LIST(id, name, ...) ", " #name

static const char *const names[] = {SK_TARGETS(NAME)[CHOICE_CPU] = "cpu"};

static atomic_int picked = CHOICE_UNREAD;
static atomic_int latest = CHOICE_UNREAD;

const char *target_name(sk_target_id target) {
    return names[target];
}

static int choice_named(const char *name) {
    if (name == NULL || name[0] == '\0') {
        return CHOICE_BEST;
    }
    for (int choice = 0; choice <= CHOICE_CPU; choice++) {
        if (strcmp(name, names[choice]) == 0) {
            return choice;
        }
    }
    return CHOICE_UNKNOWN;
}

static int current_choice(void) {
    int choice = atomic_load_explicit(&picked, memory_order_relaxed);
    if (choice == CHOICE_UNREAD) {
        atomic_compare_exchange_strong(&picked, &choice, choice_named(getenv("SK_TARGET")));
        choice = atomic_load(&picked);
    }
    return choice;
}

static sk_status refuse_unknown(const char *origin, const char *name) {
    return ERROR_SET(SK_ERROR_TARGET,
                     "unknown target '%s'%s: the targets are cpu" SK_TARGETS(IN_LIST),
                     name ? name : "", origin);
}

static sk_target_info describe(sk_target_id target) {
    sk_target_info info = {.name = names[target]};
    if (target_is_device(target)) {
        info.available = device_find(target, &info.detail) != NULL;
    } else if (target == SK_TARGET_SPU) {
        info.available = spu_count(&info.detail) > 0;
    } else {
        info.available = cpu_has(target, &info.detail);
    }
    return info;
}

static sk_status require_available(sk_target_id target) {
    const sk_target_info info = describe(target);
    return info.available ? SK_OK
                          : ERROR_SET(SK_ERROR_TARGET, "the target %s is not available: %s",
                                      info.name, info.detail);
}

static sk_status require_runnable(const sk_kernel *kernel, sk_target_id target) {
    ERROR_TRY(require_available(target));
    return target_is_device(target) ? device_check_kernel(device_find(target, NULL), kernel)
                                    : SK_OK;
}

static sk_status refuse_absent(const sk_module *module, int choice) {
    char list[64] = "";
    size_t length = 0;
    for (int target = 0; target < SK_TARGET_COUNT; target++) {
        if (module->targets >> target & 1U) {
            length += (size_t)snprintf(list + length, sizeof list - length, "%s%s",
                                       length > 0 ? "," : "", names[target]);
        }
    }
    return ERROR_SET(SK_ERROR_TARGET, "%s has no code for the target %s: it was compiled for %s",
                     module->name, names[choice], list);
}

static sk_target_id highest_of(unsigned targets) {
    return (sk_target_id)(31 - __builtin_clz(targets));
}

/* Whether a device should run a kernel that the given CPU targets could run too. OpenCL on the CPU
 * is slower than the module's own SIMD code. */
static bool beats_cpu(const sk_kernel *kernel, sk_target_id target, unsigned on_cpu) {
    if (target == SK_TARGET_SPU) {
        return spu_count(NULL) > 0;
    }
    const device *const found = device_find(target, NULL);
    return found != NULL && (!found->info.is_cpu || on_cpu == 1U << SK_TARGET_SCALAR) &&
           device_check_kernel(found, kernel) == SK_OK;
}

/* If no target can run, the failure gives the reason for each. */
static sk_status choose_without_cpu(const sk_kernel *kernel, unsigned allowed,
                                    sk_target_id *target) {
    char reasons[ERROR_CAPACITY];
    size_t length = 0;
    for (; allowed != 0; allowed &= ~(1U << *target)) {
        *target = highest_of(allowed);
        if (require_runnable(kernel, *target) == SK_OK) {
            return SK_OK;
        }
        if (length < sizeof reasons) {
            length += (size_t)snprintf(reasons + length, sizeof reasons - length, "%s%s",
                                       length > 0 ? "; " : "", error_drafted());
        }
    }
    return ERROR_SET(SK_ERROR_TARGET, "%s", length > 0 ? reasons : "the module has no code");
}

static sk_status choose_among(const sk_kernel *kernel, unsigned allowed, sk_target_id *target) {
    const unsigned on_cpu = allowed & cpu_targets();
    if (on_cpu == 0) {
        return choose_without_cpu(kernel, allowed, target);
    }
    for (unsigned devices = allowed & ~CPU_TARGETS; devices != 0; devices &= ~(1U << *target)) {
        *target = highest_of(devices);
        if (beats_cpu(kernel, *target, on_cpu)) {
            return SK_OK;
        }
    }
    *target = highest_of(on_cpu);
    return SK_OK;
}

sk_status target_choose(const sk_kernel *kernel, sk_target_id *target) {
    const int choice = current_choice();
    if (choice == CHOICE_UNKNOWN) {
        return refuse_unknown(" in SK_TARGET", getenv("SK_TARGET"));
    }
    unsigned allowed = kernel->module->targets;
    if (choice != CHOICE_BEST) {
        allowed &= choice == CHOICE_CPU ? CPU_TARGETS : 1U << choice;
        if (allowed == 0) {
            return refuse_absent(kernel->module, choice);
        }
    }
    ERROR_TRY(choose_among(kernel, allowed, target));
    /* Threads that only read the variable do not fight over its cache line. */
    if (atomic_load_explicit(&latest, memory_order_relaxed) != (int)*target) {
        atomic_store_explicit(&latest, (int)*target, memory_order_relaxed);
    }
    return SK_OK;
}

uint32_t sk_narrow_targets(uint32_t targets) {
    const int choice = current_choice();
    const bool is_forced = choice < SK_TARGET_COUNT && (CPU_TARGETS >> choice & 1U);
    const unsigned on_cpu = targets & cpu_targets() & (is_forced ? 1U << choice : CPU_TARGETS);
    return on_cpu == 0 ? targets : (targets & ~CPU_TARGETS) | 1U << highest_of(on_cpu);
}

struct device *target_picked_device(void) {
    const int choice = current_choice();
    return choice < SK_TARGET_COUNT && target_is_device((sk_target_id)choice)
               ? device_find((sk_target_id)choice, NULL)
               : NULL;
}

static sk_status use_target(const char *name) {
    const int choice = choice_named(name);
    if (choice == CHOICE_UNKNOWN) {
        return refuse_unknown("", name);
    }
    if (choice < SK_TARGET_COUNT) {
        ERROR_TRY(require_available((sk_target_id)choice));
    }
    atomic_store(&picked, choice);
    atomic_store(&latest, CHOICE_UNREAD);
    return SK_OK;
}

sk_status sk_use_target(const char *name) {
    return error_publish(__func__, use_target(name));
}

const char *sk_target(void) {
    int choice = current_choice();
    if (choice == CHOICE_UNKNOWN) {
        return "none";
    }
    if (choice >= SK_TARGET_COUNT) {
        choice = atomic_load(&latest);
    }
    return names[choice < SK_TARGET_COUNT ? choice : (int)cpu_level()];
}

bool sk_describe_target(size_t index, sk_target_info *info) {
    if (index >= SK_TARGET_COUNT || info == NULL) {
        return false;
    }
    *info = describe((sk_target_id)index);
    return true;
}
