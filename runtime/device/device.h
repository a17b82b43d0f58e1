/* The devices of the process: their opening, their compiled code, and their late failures. */
#ifndef STREAMRT_DEVICE_DEVICE_H
#define STREAMRT_DEVICE_DEVICE_H

#include "core/error.h"
#include "core/fault.h"
#include "device/backend.h"

#define DEVICE_NO_TAG UINT32_MAX

typedef struct device {
    sk_target_id target;
    const device_backend *backend;
    atomic_int stage;
    /* These three do not change once the device has been opened. */
    void *self;
    device_info info;
    char obstacle[ERROR_CAPACITY];

    bool busy;             /* launches have been queued since the last wait */
    void *fault_buffer;    /* one sk_fault, which all launches share */
    fault_context *tagged; /* by tag: the launches since the last wait that can fail */
    uint32_t tag_count;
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
 * floating-point state. The functions after these two need it. */
void device_lock(void);
void device_unlock(void);

/* Compiles the kernel's module on first use. */
sk_status device_find_function(device *owner, const sk_kernel *kernel,
                               const device_function **function);

/* Gives a launch that can fail its tag. Now and then this waits, and may report a late failure. */
sk_status device_tag_launch(device *owner, const launch *call, uint32_t *tag);

/* Waits for the queue, and reports the first fault since the last wait. A fault of any other launch
 * than `own_tag` is described as a late one. */
sk_status device_settle(device *owner, uint32_t own_tag);

#endif
