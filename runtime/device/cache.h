/* The disk cache of compiled device code. Nothing here fails a call: a cache that cannot be read or
 * written only costs a compile. */
#ifndef STREAMRT_DEVICE_CACHE_H
#define STREAMRT_DEVICE_CACHE_H

#include "device/device.h"

/* Gives the program of a source, from the cache or else from the compiler. Needs the lock. */
sk_status cache_build(device *owner, const device_source *source, void **program);

#endif
