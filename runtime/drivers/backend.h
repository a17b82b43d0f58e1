/* What the shared device code needs from CUDA and from OpenCL.
 *
 * A device has a few queues, each of which runs in order. Calls come one at a time, from any
 * thread. Each failure drafts its message. */
#ifndef STREAMRT_DRIVERS_BACKEND_H
#define STREAMRT_DRIVERS_BACKEND_H

#include "core/memory.h"

#include <streamrt/module.h>

typedef struct device_info {
    char name[192];
    char toolchain[768]; /* all but the source that decides what a compile gives */
    bool is_cpu;
    bool has_addresses;  /* a buffer is an address, and not a handle */
    bool reaches_pinned; /* a kernel may write to pinned memory, by the host's address */
    bool caches_itself;  /* its binaries cost far more than a compile, which its driver caches */
    bool has_doubles;
    bool has_long_atomics;
    bool has_ieee_floats;  /* subnormals, infinities, NaN, and rounding to nearest */
    bool rounds_correctly; /* in float division and square roots */
    int64_t unit_count;    /* of multiprocessors or cores */
    int64_t max_group[3];  /* threads of a group, along x, y and z */
    size_t memory_size;
} device_info;

/* All work goes to the main queue, except the transfers of a launch that runs in chunks. */
typedef enum device_queue {
    DEVICE_MAIN,
    DEVICE_UPLOADS,
    DEVICE_DOWNLOADS,
    DEVICE_QUEUE_COUNT
} device_queue;

typedef struct device_place {
    void *buffer;
    int64_t offset;
} device_place;

/* Host memory that the device reaches at the full speed of the bus. */
typedef struct device_pinned {
    char *data;
    void *handle;
} device_pinned;

typedef struct device_source {
    const char *name;
    const char *text;
    bool is_greedy; /* it wants registers more than threads; CUDA's text says so itself */
} device_source;

typedef struct device_function {
    void *handle;
    int64_t max_group; /* threads of a group in all; 0 if shared memory cannot hold one */
    void *program;     /* null, unless it was built for this function alone */
} device_function;

typedef struct device_grid {
    uint32_t group[3];  /* threads of a group */
    uint32_t groups[3]; /* groups of the grid */
} device_grid;

typedef struct device_backend {
    /* Loads the driver and opens a device, which for OpenCL is `ordinal` modulo their count. The
     * other functions take what this leaves in `self`. */
    sk_status (*open)(int ordinal, void **self, device_info *info);

    /* A buffer may be released while the main queue still uses it. */
    sk_status (*allocate)(void *self, size_t size, void **buffer);
    void (*release)(void *self, void *buffer);
    sk_status (*pin)(void *self, size_t size, device_pinned *pinned);
    void (*unpin)(void *self, const device_pinned *pinned);

    /* These two are done with the host's memory when they return. */
    sk_status (*write)(void *self, device_place to, const void *from, size_t size);
    sk_status (*read)(void *self, device_place from, void *to, size_t size);
    /* These four only queue their work. */
    sk_status (*send)(void *self, device_queue queue, device_place to, const void *from,
                      size_t size);
    sk_status (*receive)(void *self, device_queue queue, device_place from, void *to, size_t size);
    sk_status (*copy)(void *self, device_place to, device_place from, size_t size);
    sk_status (*zero)(void *self, void *buffer, size_t size);

    /* Makes an event, which starts null and may be marked again, stand for what is now queued. */
    sk_status (*mark)(void *self, device_queue queue, void **event);
    /* Until an event has come, the first holds back a queue and the second the caller. */
    sk_status (*follow)(void *self, device_queue queue, void *event);
    sk_status (*wait)(void *self, void *event);
    sk_status (*finish)(void *self, device_queue queue);

    /* Unless `image` is null, it may get bytes that `load` takes, which the caller releases. */
    sk_status (*compile)(void *self, const device_source *source, memory_block *image,
                         void **program);
    sk_status (*load)(void *self, const device_source *source, const void *image, size_t size,
                      void **program);
    sk_status (*find)(void *self, void *program, const sk_device_entry *entry,
                      device_function *function);
    /* Frees a function and a program, either of which may be null, once the queues are done. */
    void (*unload)(void *self, void *function, void *program);
    /* Queues a grid. `values` points at each of the entry's inputs. */
    sk_status (*launch)(void *self, void *function, const sk_device_entry *entry,
                        const device_grid *grid, void **values);
} device_backend;

extern const device_backend cuda_backend;
extern const device_backend opencl_backend;

#endif
