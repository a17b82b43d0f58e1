/* What only a CUDA device can do. `self` is that of cuda_backend. */
#ifndef STREAMRT_CUDA_BACKEND_H
#define STREAMRT_CUDA_BACKEND_H

#include <streamrt.h>

#define CUDA_MOST_DEVICES 16

/* At least 1, so that opening that one can say what is wrong, and at most CUDA_MOST_DEVICES. */
int cuda_count_devices(void);

/* Makes a stream of the caller's the main queue, behind all that the old one holds. */
sk_status cuda_use_stream(void *self, void *stream);

/* Fails unless the device can reach the first and the last of these bytes at these addresses. */
sk_status cuda_check_memory(void *self, void *data, size_t size);

#endif
