/* What the shared device code needs from CUDA and from OpenCL.
 *
 * A device has one queue, which runs in order. Calls come one at a time, from any thread. Each
 * failure drafts its message. */
#ifndef STREAMRT_DEVICE_BACKEND_H
#define STREAMRT_DEVICE_BACKEND_H

#include <streamrt/module.h>

typedef struct device_info {
    char name[192];
    bool is_cpu;
    bool has_doubles;
    bool has_ieee_floats;  /* subnormals, infinities, NaN, and rounding to nearest */
    bool rounds_correctly; /* in float division and square roots */
    int64_t unit_count;    /* of multiprocessors or cores */
    int64_t max_group[2];  /* threads of a group, along x and y */
    size_t memory_size;
} device_info;

typedef struct device_function {
    void *handle;
    int64_t max_group; /* threads of a group in all */
} device_function;

typedef struct device_grid {
    uint32_t group[2];  /* threads of a group */
    uint32_t groups[3]; /* groups of the grid */
} device_grid;

typedef struct device_backend {
    /* Loads the driver and picks a device. The other functions take what this leaves in `self`. */
    sk_status (*open)(void **self, device_info *info);

    /* A buffer may be released while queued work still uses it. */
    sk_status (*allocate)(void *self, size_t size, void **buffer);
    void (*release)(void *self, void *buffer);

    /* These two are done with the host's memory when they return. */
    sk_status (*write)(void *self, void *buffer, const void *from, size_t size);
    sk_status (*read)(void *self, void *buffer, void *to, size_t size);
    /* Queues a copy from the start of a buffer. */
    sk_status (*copy)(void *self, void *to, size_t offset, void *from, size_t size);

    sk_status (*build)(void *self, const sk_module *module, void **program);
    sk_status (*find)(void *self, void *program, const sk_device_entry *entry,
                      device_function *function);
    /* Queues a grid. `values` points at each of the entry's inputs. */
    sk_status (*launch)(void *self, void *function, const sk_device_entry *entry,
                        const device_grid *grid, void **values);
    sk_status (*finish)(void *self);
} device_backend;

extern const device_backend cuda_backend;
extern const device_backend opencl_backend;

#endif
