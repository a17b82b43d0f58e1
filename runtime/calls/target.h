/* Which target runs a kernel. */
#ifndef STREAMRT_CALLS_TARGET_H
#define STREAMRT_CALLS_TARGET_H

#include <streamrt/module.h>
#include <streamrt/targets.h>

static inline bool target_is_device(sk_target_id target) {
    return target >= SK_TARGET_OPENCL;
}

static inline bool target_is_cpu(sk_target_id target) {
    return target < SK_TARGET_SPU;
}

const char *target_name(sk_target_id target);

/* The target that the process picked, or else the best that the module and the machine share. */
sk_status target_choose(const sk_kernel *kernel, sk_target_id *target);

/* Null unless the process picked a device, and that device works. */
struct device *target_picked_device(void);

#endif
