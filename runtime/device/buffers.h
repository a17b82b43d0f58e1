/* Device memory, and transfers between it and host arrays. All need the devices' lock. */
#ifndef STREAMRT_DEVICE_BUFFERS_H
#define STREAMRT_DEVICE_BUFFERS_H

#include "device/device.h"

/* A buffer that the caller releases through the backend. */
sk_status buffers_allocate(device *owner, size_t size, void **buffer);

/* A buffer for one launch. buffers_return_all ends all loans; since the queue runs in order, it
 * need not wait for the launch. */
sk_status buffers_borrow(device *owner, size_t size, void **buffer);
void buffers_return_all(device *owner);

/* The buffer holds the array's elements, of `size` bytes, packed. */
sk_status buffers_write_array(device *owner, void *buffer, const sk_array *from, size_t size);
sk_status buffers_read_array(device *owner, void *buffer, const sk_array *to, size_t size);

#endif
