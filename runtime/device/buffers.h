/* Device memory, from a pool. All here needs the devices' lock. */
#ifndef STREAMRT_DEVICE_BUFFERS_H
#define STREAMRT_DEVICE_BUFFERS_H

#include "device/device.h"

/* The buffer goes back with the size that was asked for, or is released through the backend. Since
 * the main queue runs in order, nothing need wait for the work that uses it. */
sk_status buffers_take(device *owner, size_t size, void **buffer);
void buffers_give_back(device *owner, void *buffer, size_t size);

/* A buffer for one call, which ends all loans before it lets go of the lock. */
sk_status buffers_borrow(device *owner, size_t size, void **buffer);
void buffers_return_all(device *owner);

#endif
