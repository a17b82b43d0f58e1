/* CUDA through the driver API: the first visible device, its primary context and its default
 * stream, which are also those of a program that uses CUDA's runtime. */
#include "device/backend.h"

#include "core/error.h"
#include "cuda/compile.h"

#include <stdio.h>

typedef struct cuda_device {
    cuda_driver_api api;
    cuda_compiler compiler;
    int ordinal;
    void *context;
    void *displaced; /* the calling thread's own context, during a call */
    void *stream;
} cuda_device;

static const loader_symbol symbols[] = {CUDA_DRIVER_FUNCTIONS(LOADER_SYMBOL, cuda_driver_api)};

static sk_status check(const cuda_device *cuda, const char *function, int error) {
    if (error == 0) {
        return SK_OK;
    }
    const char *text = NULL;
    cuda->api.cuGetErrorString(error, &text);
    return ERROR_SET(error == CUDA_OUT_OF_MEMORY ? SK_ERROR_MEMORY : SK_ERROR_DEVICE,
                     "%s failed: %s (CUDA error %d)", function, text ? text : "unknown", error);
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

static int attribute(const cuda_device *cuda, int which) {
    int value = 1;
    cuda->api.cuDeviceGetAttribute(&value, which, cuda->ordinal);
    return value;
}

static sk_status describe(const cuda_device *cuda, int architecture, device_info *info) {
    char name[128] = "";
    ERROR_TRY(QUERY(cuda, cuDeviceGetName, name, sizeof name, cuda->ordinal));
    *info = (device_info){.has_doubles = true,
                          .has_ieee_floats = true,
                          .rounds_correctly = true,
                          .unit_count = attribute(cuda, CUDA_DEVICE_MULTIPROCESSORS),
                          .max_group = {attribute(cuda, CUDA_DEVICE_MAX_BLOCK_X),
                                        attribute(cuda, CUDA_DEVICE_MAX_BLOCK_Y)}};
    snprintf(info->name, sizeof info->name, "%s (sm_%d)", name, architecture);
    return QUERY(cuda, cuDeviceTotalMem_v2, &info->memory_size, cuda->ordinal);
}

static sk_status open_device(void **self, device_info *info) {
    static cuda_device first;
    cuda_device *const cuda = *self = &first;
    if (loader_load("libcuda.so.1", symbols, sizeof symbols / sizeof symbols[0], &cuda->api) !=
        SK_OK) {
        return ERROR_SET(SK_ERROR_TARGET, "no NVIDIA driver (%s)", error_drafted());
    }
    int version = 0;
    ERROR_TRY(QUERY(cuda, cuInit, 0));
    ERROR_TRY(QUERY(cuda, cuDriverGetVersion, &version));
    ERROR_TRY(QUERY(cuda, cuDeviceGet, &cuda->ordinal, 0));
    const int architecture = 10 * attribute(cuda, CUDA_DEVICE_CAPABILITY_MAJOR) +
                             attribute(cuda, CUDA_DEVICE_CAPABILITY_MINOR);
    ERROR_TRY(describe(cuda, architecture, info));
    ERROR_TRY(cuda_compiler_open(&cuda->compiler, version / 1000, architecture));
    return QUERY(cuda, cuDevicePrimaryCtxRetain, &cuda->context, cuda->ordinal);
}

static sk_status finish(void *self) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuStreamSynchronize, cuda->stream);
}

static sk_status allocate(void *self, size_t size, void **buffer) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemAlloc_v2, buffer, size);
}

static void release(void *self, void *buffer) {
    cuda_device *const cuda = self;
    enter_context(cuda);
    cuda->api.cuStreamSynchronize(cuda->stream);
    leave_context(cuda, cuda->api.cuMemFree_v2(buffer));
}

static sk_status write_buffer(void *self, void *buffer, const void *from, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyHtoD_v2, buffer, from, size);
}

static sk_status read_buffer(void *self, void *buffer, void *to, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyDtoH_v2, to, buffer, size);
}

static sk_status copy_buffer(void *self, void *to, size_t offset, void *from, size_t size) {
    cuda_device *const cuda = self;
    return CALL(cuda, cuMemcpyDtoDAsync_v2, (char *)to + offset, from, size, cuda->stream);
}

static sk_status build(void *self, const sk_module *module, void **program) {
    cuda_device *const cuda = self;
    memory_block image;
    void *loaded = NULL;
    sk_status status = cuda_compile(&cuda->compiler, module, &image);
    if (status == SK_OK) {
        status = CALL(cuda, cuModuleLoadData, &loaded, image.data);
    }
    memory_release(&image);
    *program = status == SK_OK ? loaded : NULL;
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

static sk_status launch_grid(void *self, void *function, const sk_device_entry *entry,
                             const device_grid *grid, void **values) {
    cuda_device *const cuda = self;
    (void)entry;
    return CALL(cuda, cuLaunchKernel, function, grid->groups[0], grid->groups[1], grid->groups[2],
                grid->group[0], grid->group[1], 1, 0, cuda->stream, values, NULL);
}

const device_backend cuda_backend = {.open = open_device,
                                     .allocate = allocate,
                                     .release = release,
                                     .write = write_buffer,
                                     .read = read_buffer,
                                     .copy = copy_buffer,
                                     .build = build,
                                     .find = find,
                                     .launch = launch_grid,
                                     .finish = finish};
