/* The devices of the process: their opening, their lock and their compiled code. */
#ifndef STREAMRT_DEVICE_DEVICE_H
#define STREAMRT_DEVICE_DEVICE_H

#include "core/error.h"
#include "device/backend.h"
#include "device/faults.h"

typedef struct device {
    sk_target_id target;
    const device_backend *backend;
    atomic_int stage;
    /* These three do not change once the device has been opened. */
    void *self;
    device_info info;
    char obstacle[ERROR_CAPACITY];

    bool busy; /* work has been queued since the last wait */
    faults_channel channels[FAULTS_CHANNEL_COUNT];
    struct spare_buffer *spares;
} device;

/* Opens the target's device on first use. Gives null if there is none; that is not a failure.
 * `detail`, which may be null, gets the device's name or the reason. */
device *device_find(sk_target_id target, const char **detail);

/* Fails in the child of a fork. */
sk_status device_check_alive(const device *owner);
bool device_is_alive(const device *owner);

/* Whether the device can give a kernel the arithmetic that it was compiled for. */
sk_status device_check_kernel(const device *owner, const sk_kernel *kernel);

/* One lock guards all devices, since a stream may move between them. Its holder has the default
 * floating-point state. The function after these two needs it. */
void device_lock(void);
void device_unlock(void);

/* Compiles the kernel's module on first use. */
sk_status device_find_function(device *owner, const sk_kernel *kernel, uint32_t entry,
                               const device_function **function);

#endif
