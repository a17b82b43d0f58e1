/* CUDA through the driver API, in a device's primary context and at first on its default stream,
 * which are also those of a program that uses CUDA's runtime. */
#include "cuda/backend.h"

#include "core/error.h"
#include "cuda/compile.h"
#include "drivers/backend.h"
#include "drivers/ptx.h"

#include <pthread.h>
#include <stdio.h>

#define DEEPEST_BLOCK 64 /* at every compute capability */

typedef struct cuda_device {
    cuda_driver_api api;
    cuda_compiler compiler;
    int handle;
    int opening_error;
    void *context;
    void *displaced; /* the calling thread's own context, during a call */
    void *streams[DEVICE_QUEUE_COUNT];
    void *handover; /* the event at which the main queue last changed */
} cuda_device;

static const loader_symbol symbols[] = {CUDA_DRIVER_FUNCTIONS(LOADER_SYMBOL, cuda_driver_api)};

static sk_status check(const cuda_device *cuda, const char *function, int error) {
    if (error == 0) {
        return SK_OK;
    }
    const char *text = NULL;
    cuda->api.cuGetErrorString(error, &text);
    return ERROR_SET(error == CUDA_OUT_OF_MEMORY ? SK_ERROR_MEMORY : SK_ERROR_DEVICE,
                     "%s failed: %s (CUDA error %d)%s", function, text ? text : "unknown", error,
                     error == CUDA_UNSUPPORTED_PTX_VERSION
                         ? "; the driver is older than NVRTC: update the driver"
                         : "");
}

static void enter_context(cuda_device *cuda) {
    cuda->displaced = NULL;
    cuda->api.cuCtxGetCurrent(&cuda->displaced);
    if (cuda->displaced != cuda->context) {
        cuda->api.cuCtxSetCurrent(cuda->context);
    }
}

/* A thread that had no context keeps ours, which spares its next call the switch. */
static int leave_context(cuda_device *cuda, int error) {
    if (cuda->displaced != NULL && cuda->displaced != cuda->context) {
        cuda->api.cuCtxSetCurrent(cuda->displaced);
    }
    return error;
}

#define QUERY(cuda, function, ...) check(cuda, #function, (cuda)->api.function(__VA_ARGS__))
#define CALL(cuda, function, ...)                                                                  \
    (enter_context(cuda),                                                                          \
     check(cuda, #function, leave_context(cuda, (cuda)->api.function(__VA_ARGS__))))

/* ---- Opening ---- */

static int attribute(const cuda_device *cuda, int which) {
    int value = 1;
    cuda->api.cuDeviceGetAttribute(&value, which, cuda->handle);
    return value;
}

static sk_status describe(const cuda_device *cuda, int architecture, device_info *info) {
    char name[128] = "";
    ERROR_TRY(QUERY(cuda, cuDeviceGetName, name, sizeof name, cuda->handle));
    *info = (device_info){.has_addresses = true,
                          .reaches_pinned = attribute(cuda, CUDA_DEVICE_UNIFIED_ADDRESSING) == 1,
                          .has_doubles = true,
                          .has_long_atomics = true,
                          .has_ieee_floats = true,
                          .rounds_correctly = true,
                          .unit_count = attribute(cuda, CUDA_DEVICE_MULTIPROCESSORS),
                          .max_group = {attribute(cuda, CUDA_DEVICE_MAX_BLOCK_X),
                                        attribute(cuda, CUDA_DEVICE_MAX_BLOCK_Y), DEEPEST_BLOCK}};
    snprintf(info->name, sizeof info->name, "%s (sm_%d)", name, architecture);
    cuda_describe_compiler(&cuda->compiler, info->toolchain, sizeof info->toolchain);
    return QUERY(cuda, cuDeviceTotalMem_v2, &info->memory_size, cuda->handle);
}

static sk_status load_driver(cuda_device *cuda, int *count) {
    if (loader_load("libcuda.so.1", symbols, sizeof symbols / sizeof symbols[0], &cuda->api) !=
        SK_OK) {
        return ERROR_SET(SK_ERROR_TARGET, "no NVIDIA driver (%s)", error_drafted());
    }
    ERROR_TRY(QUERY(cuda, cuInit, 0));
    return QUERY(cuda, cuDeviceGetCount, count);
}

int cuda_count_devices(void) {
    cuda_device probe = {0};
    int count = 0;
    if (load_driver(&probe, &count) != SK_OK || count < 1) {
        return 1;
    }
    return count < CUDA_MOST_DEVICES ? count : CUDA_MOST_DEVICES;
}

static sk_status find_device(cuda_device *cuda, int ordinal) {
    int count = 0;
    ERROR_TRY(load_driver(cuda, &count));
    if (ordinal >= count) {
        return ERROR_SET(SK_ERROR_TARGET, "there is no CUDA device %d: the driver shows %d",
                         ordinal, count);
    }
    return QUERY(cuda, cuDeviceGet, &cuda->handle, ordinal);
}

static void *retain_context(void *self) {
    cuda_device *const cuda = self;
    cuda->opening_error = cuda->api.cuDevicePrimaryCtxRetain(&cuda->context, cuda->handle);
    return NULL;
}

/* Loading NVRTC takes longer than all the rest of a first call that finds its code in the cache.
 * It costs nothing while another thread waits for the context. */
static sk_status open_compiler_and_context(cuda_device *cuda, int architecture) {
    int version = 0;
    ERROR_TRY(QUERY(cuda, cuDriverGetVersion, &version));
    pthread_t thread;
    const bool has_thread = pthread_create(&thread, NULL, retain_context, cuda) == 0;
    const sk_status status = cuda_compiler_open(&cuda->compiler, version, architecture);
    if (has_thread) {
        pthread_join(thread, NULL);
    } else {
        retain_context(cuda);
    }
    if (status != SK_OK && cuda->opening_error == 0) {
        cuda->api.cuDevicePrimaryCtxRelease_v2(cuda->handle);
    }
    return status != SK_OK ? status : check(cuda, "cuDevicePrimaryCtxRetain", cuda->opening_error);
}

static sk_status open_device(int ordinal, void **self, device_info *info) {
    static cuda_device all[CUDA_MOST_DEVICES];
    cuda_device *const cuda = *self = &all[ordinal];
    ERROR_TRY(find_device(cuda, ordinal));
    const int architecture = 10 * attribute(cuda, CUDA_DEVICE_CAPABILITY_MAJOR) +
                             attribute(cuda, CUDA_DEVICE_CAPABILITY_MINOR);
    ERROR_TRY(open_compiler_and_context(cuda, architecture));
    for (int queue = DEVICE_UPLOADS; queue < DEVICE_QUEUE_COUNT; queue++) {
        ERROR_TRY(CALL(cuda, cuStreamCreate, &cuda->streams[queue], CUDA_STREAM_NON_BLOCKING));
    }
    return describe(cuda, architecture, info);
}

/* ---- Order ---- */

static sk_status mark(void *self, device_queue queue, void **event) {
    cuda_device *const cuda = self;
    if (*event == NULL) {
        ERROR_TRY(CALL(cuda, cuEventCreate, event, CUDA_EVENT_DISABLE_TIMING));
    }
    return CALL(cuda, cuEventRecord, *event, cuda->streams[queue]);
}

static sk_status follow(void *self, device_queue queue, void *event) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuStreamWaitEvent, cuda->streams[queue], event, 0);
}

static sk_status wait_for(void *self, void *event) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuEventSynchronize, event);
}

static sk_status finish(void *self, device_queue queue) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuStreamSynchronize, cuda->streams[queue]);
}

sk_status cuda_use_stream(void *self, void *stream) {
    cuda_device *const cuda = self;
    void *context = NULL;
    if ((uintptr_t)stream == CUDA_STREAM_PER_THREAD) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "all threads share one queue, which cannot be "
                                            "cudaStreamPerThread: create a stream");
    }
    ERROR_TRY(CALL(cuda, cuStreamGetCtx, stream, &context));
    if (context != cuda->context) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "the CUDA stream is not in the primary context of the "
                                            "device in use; see sk_use_device");
    }
    ERROR_TRY(mark(cuda, DEVICE_MAIN, &cuda->handover));
    ERROR_TRY(CALL(cuda, cuStreamWaitEvent, stream, cuda->handover, 0));
    cuda->streams[DEVICE_MAIN] = stream;
    return SK_OK;
}

/* ---- Memory ---- */

static char *address_of(device_place place) {
    return (char *)place.buffer + place.offset;
}

static sk_status allocate(void *self, size_t size, void **buffer) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemAlloc_v2, buffer, size);
}

static void release(void *self, void *buffer) {
    cuda_device *const cuda = self;
    enter_context(cuda);
    cuda->api.cuStreamSynchronize(cuda->streams[DEVICE_MAIN]);
    leave_context(cuda, cuda->api.cuMemFree_v2(buffer));
}

static sk_status pin(void *self, size_t size, device_pinned *pinned) {
    cuda_device *const cuda = self;
    ERROR_TRY(CALL(cuda, cuMemHostAlloc, &pinned->handle, size, 0));
    pinned->data = pinned->handle;
    return SK_OK;
}

static void unpin(void *self, const device_pinned *pinned) {
    cuda_device *const cuda = self;
    enter_context(cuda);
    leave_context(cuda, cuda->api.cuMemFreeHost(pinned->handle));
}

static bool reaches(cuda_device *cuda, const char *address) {
    void *mapped = NULL;
    enter_context(cuda);
    const int error =
        cuda->api.cuPointerGetAttribute(&mapped, CUDA_POINTER_DEVICE_POINTER, address);
    return leave_context(cuda, error) == 0 && mapped == address;
}

sk_status cuda_check_memory(void *self, void *data, size_t size) {
    if (!reaches(self, data)) {
        return ERROR_SET(SK_ERROR_ARGUMENT, "%p is no memory of the CUDA device in use", data);
    }
    return reaches(self, (char *)data + size - 1)
               ? SK_OK
               : ERROR_SET(SK_ERROR_ARGUMENT, "the device memory at %p ends before %zu bytes", data,
                           size);
}

static sk_status send(void *self, device_queue queue, device_place to, const void *from,
                      size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyHtoDAsync_v2, address_of(to), from, size, cuda->streams[queue]);
}

static sk_status receive(void *self, device_queue queue, device_place from, void *to, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyDtoHAsync_v2, to, address_of(from), size, cuda->streams[queue]);
}

/* The synchronous copies would not keep their turn in a stream that is non-blocking. */
static sk_status write_buffer(void *self, device_place to, const void *from, size_t size) {
    ERROR_TRY(send(self, DEVICE_MAIN, to, from, size));
    return finish(self, DEVICE_MAIN);
}

static sk_status read_buffer(void *self, device_place from, void *to, size_t size) {
    ERROR_TRY(receive(self, DEVICE_MAIN, from, to, size));
    return finish(self, DEVICE_MAIN);
}

static sk_status copy_buffer(void *self, device_place to, device_place from, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyDtoDAsync_v2, address_of(to), address_of(from), size,
                cuda->streams[DEVICE_MAIN]);
}

static sk_status zero(void *self, void *buffer, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemsetD8Async, buffer, 0, size, cuda->streams[DEVICE_MAIN]);
}

/* ---- Code ---- */

static sk_status load(void *self, const device_source *source, const void *image, size_t size,
                      void **program) {
    cuda_device *const cuda = self;
    (void)source, (void)size;
    return CALL(cuda, cuModuleLoadData, program, image);
}

/* A driver assembles no PTX of a later version than its own, which NVRTC's may be. */
static sk_status load_compiled(cuda_device *cuda, const memory_block *image, void **program) {
    int error = 0;
    enter_context(cuda);
    do {
        error = cuda->api.cuModuleLoadData(program, image->data);
    } while (error == CUDA_UNSUPPORTED_PTX_VERSION && ptx_lower_version(image));
    return check(cuda, "cuModuleLoadData", leave_context(cuda, error));
}

static sk_status compile(void *self, const device_source *source, memory_block *image,
                         void **program) {
    cuda_device *const cuda = self;
    memory_block compiled;
    sk_status status = cuda_compile(&cuda->compiler, source, &compiled);
    if (status == SK_OK) {
        status = load_compiled(cuda, &compiled, program);
    }
    if (status == SK_OK && image != NULL) {
        *image = compiled;
    } else {
        memory_release(&compiled);
    }
    return status;
}

static sk_status find(void *self, void *program, const sk_device_entry *entry,
                      device_function *function) {
    cuda_device *const cuda = self;
    int threads = 0;
    ERROR_TRY(CALL(cuda, cuModuleGetFunction, &function->handle, program, entry->name));
    ERROR_TRY(
        CALL(cuda, cuFuncGetAttribute, &threads, CUDA_FUNCTION_MAX_THREADS, function->handle));
    function->max_group = threads;
    return SK_OK;
}

/* A function is part of its program. */
static void unload(void *self, void *function, void *program) {
    cuda_device *const cuda = self;
    (void)function;
    if (program != NULL) {
        CALL(cuda, cuModuleUnload, program);
    }
}

static sk_status launch_grid(void *self, void *function, const sk_device_entry *entry,
                             const device_grid *grid, void **values) {
    cuda_device *const cuda = self;
    (void)entry;
    return CALL(cuda, cuLaunchKernel, function, grid->groups[0], grid->groups[1], grid->groups[2],
                grid->group[0], grid->group[1], grid->group[2], 0, cuda->streams[DEVICE_MAIN],
                values, NULL);
}

const device_backend cuda_backend = {.open = open_device,
                                     .allocate = allocate,
                                     .release = release,
                                     .pin = pin,
                                     .unpin = unpin,
                                     .write = write_buffer,
                                     .read = read_buffer,
                                     .send = send,
                                     .receive = receive,
                                     .copy = copy_buffer,
                                     .zero = zero,
                                     .mark = mark,
                                     .follow = follow,
                                     .wait = wait_for,
                                     .finish = finish,
                                     .compile = compile,
                                     .load = load,
                                     .find = find,
                                     .unload = unload,
                                     .launch = launch_grid};
