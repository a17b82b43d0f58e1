/* OpenCL through the ICD loader: the first GPU of any platform, or else an accelerator or a CPU. */
#include "device/backend.h"

#include "core/error.h"
#include "core/memory.h"
#include "opencl/api.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_PLATFORMS 16
#define MOST_DIMENSIONS 16

typedef struct opencl_device {
    opencl_api api;
    void *id;
    void *context;
    void *queue;
    bool rounds_correctly;
    pid_t opener;
} opencl_device;

/* A kernel keeps its arguments, and most are the same from one launch to the next. */
typedef struct opencl_function {
    void *kernel;
    bool is_set;
    uint64_t values[]; /* of each scalar input, at the latest launch */
} opencl_function;

static const loader_symbol symbols[] = {OPENCL_FUNCTIONS(LOADER_SYMBOL, opencl_api)};

static opencl_device first;

static sk_status check(const char *function, int32_t error) {
    if (error == OPENCL_MEM_OBJECT_ALLOCATION_FAILURE || error == OPENCL_OUT_OF_HOST_MEMORY ||
        error == OPENCL_INVALID_BUFFER_SIZE) {
        return ERROR_SET(SK_ERROR_MEMORY, "%s failed: out of memory (OpenCL error %d)", function,
                         error);
    }
    return error ? ERROR_SET(SK_ERROR_DEVICE, "%s failed (OpenCL error %d)", function, error)
                 : SK_OK;
}

#define CALL(opencl, function, ...) check(#function, (opencl)->api.function(__VA_ARGS__))

/* ---- Opening ---- */

/* A device that does not know the question leaves the answer as it was. */
static void ask(const opencl_device *opencl, uint32_t question, void *answer, size_t capacity) {
    opencl->api.clGetDeviceInfo(opencl->id, question, capacity, answer, NULL);
}

static bool pick_device_of(opencl_device *opencl, void *platform, uint64_t type) {
    uint32_t count = 0;
    if (opencl->api.clGetDeviceIDs(platform, type, 1, &opencl->id, &count) != 0 || count == 0) {
        return false;
    }
    uint32_t has_compiler = 0;
    ask(opencl, OPENCL_DEVICE_COMPILER_AVAILABLE, &has_compiler, sizeof has_compiler);
    return has_compiler != 0;
}

static sk_status pick_device(opencl_device *opencl, device_info *info) {
    static const uint64_t types[] = {OPENCL_DEVICE_TYPE_GPU, OPENCL_DEVICE_TYPE_ACCELERATOR,
                                     OPENCL_DEVICE_TYPE_CPU};
    void *platforms[MOST_PLATFORMS];
    uint32_t count = 0;
    if (opencl->api.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != 0 || count == 0) {
        return ERROR_SET(SK_ERROR_TARGET, "no OpenCL driver is registered with the loader");
    }
    for (size_t type = 0; type < sizeof types / sizeof types[0]; type++) {
        for (uint32_t index = 0; index < count && index < MOST_PLATFORMS; index++) {
            if (pick_device_of(opencl, platforms[index], types[type])) {
                info->is_cpu = types[type] == OPENCL_DEVICE_TYPE_CPU;
                return SK_OK;
            }
        }
    }
    return ERROR_SET(SK_ERROR_TARGET, "no OpenCL driver has a device with a compiler");
}

static void describe(const opencl_device *opencl, device_info *info) {
    const uint64_t ieee = OPENCL_FP_DENORM | OPENCL_FP_INF_NAN | OPENCL_FP_ROUND_TO_NEAREST;
    uint64_t floats = 0;
    uint64_t doubles = 0;
    uint64_t memory_size = 0;
    uint32_t unit_count = 1;
    size_t max_group[MOST_DIMENSIONS] = {1, 1};
    char name[sizeof info->name - 16] = "unnamed";
    ask(opencl, OPENCL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
    ask(opencl, OPENCL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles);
    ask(opencl, OPENCL_DEVICE_GLOBAL_MEM_SIZE, &memory_size, sizeof memory_size);
    ask(opencl, OPENCL_DEVICE_MAX_COMPUTE_UNITS, &unit_count, sizeof unit_count);
    ask(opencl, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES, max_group, sizeof max_group);
    ask(opencl, OPENCL_DEVICE_NAME, name, sizeof name);
    snprintf(info->name, sizeof info->name, "%s (OpenCL)", name);
    info->has_doubles = doubles != 0;
    info->has_ieee_floats = (floats & ieee) == ieee;
    info->rounds_correctly = (floats & OPENCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    info->unit_count = unit_count;
    info->max_group[0] = (int64_t)max_group[0];
    info->max_group[1] = (int64_t)max_group[1];
    info->memory_size = memory_size;
}

/* A driver that runs on the host's threads would crash if exit tore it down in mid-launch. */
static void finish_at_exit(void) {
    if (getpid() == first.opener) {
        first.api.clFinish(first.queue);
    }
}

static sk_status open_device(void **self, device_info *info) {
    opencl_device *const opencl = *self = &first;
    if (loader_load("libOpenCL.so.1", symbols, sizeof symbols / sizeof symbols[0], &opencl->api) !=
        SK_OK) {
        return ERROR_SET(SK_ERROR_TARGET, "no OpenCL loader (%s)", error_drafted());
    }
    ERROR_TRY(pick_device(opencl, info));
    describe(opencl, info);
    opencl->rounds_correctly = info->rounds_correctly;
    opencl->opener = getpid();
    int32_t error = 0;
    opencl->context = opencl->api.clCreateContext(NULL, 1, &opencl->id, NULL, NULL, &error);
    ERROR_TRY(check("clCreateContext", error));
    opencl->queue = opencl->api.clCreateCommandQueue(opencl->context, opencl->id, 0, &error);
    return check("clCreateCommandQueue", error);
}

/* ---- Memory ---- */

static sk_status allocate(void *self, size_t size, void **buffer) {
    const opencl_device *const opencl = self;
    int32_t error = 0;
    *buffer =
        opencl->api.clCreateBuffer(opencl->context, OPENCL_MEM_READ_WRITE, size, NULL, &error);
    return check("clCreateBuffer", error);
}

static void release(void *self, void *buffer) {
    const opencl_device *const opencl = self;
    opencl->api.clReleaseMemObject(buffer);
}

static sk_status write_buffer(void *self, void *buffer, const void *from, size_t size) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clEnqueueWriteBuffer, opencl->queue, buffer, true, 0, size, from, 0, NULL,
                NULL);
}

static sk_status read_buffer(void *self, void *buffer, void *to, size_t size) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clEnqueueReadBuffer, opencl->queue, buffer, true, 0, size, to, 0, NULL,
                NULL);
}

static sk_status copy_buffer(void *self, void *to, size_t offset, void *from, size_t size) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clEnqueueCopyBuffer, opencl->queue, from, to, 0, offset, size, 0, NULL,
                NULL);
}

/* ---- Code ---- */

static sk_status refuse_build(const opencl_device *opencl, const sk_module *module, void *program,
                              int32_t error) {
    size_t size = 0;
    memory_block log;
    opencl->api.clGetProgramBuildInfo(program, opencl->id, OPENCL_PROGRAM_BUILD_LOG, 0, NULL,
                                      &size);
    ERROR_TRY(memory_allocate_zeroed(&log, size + 1, 1));
    opencl->api.clGetProgramBuildInfo(program, opencl->id, OPENCL_PROGRAM_BUILD_LOG, size, log.data,
                                      NULL);
    error_draft("the OpenCL driver cannot compile %s (error %d): %s", module->name, error,
                (const char *)log.data);
    memory_release(&log);
    return SK_ERROR_DEVICE;
}

static sk_status build(void *self, const sk_module *module, void **program) {
    const opencl_device *const opencl = self;
    int32_t error = 0;
    void *const created = opencl->api.clCreateProgramWithSource(
        opencl->context, 1, &module->source[SK_TARGET_OPENCL], NULL, &error);
    ERROR_TRY(check("clCreateProgramWithSource", error));
    /* Subnormals are kept, unless an option asks to flush them. */
    const char *const options = opencl->rounds_correctly
                                    ? "-cl-std=CL1.2 -w -cl-fp32-correctly-rounded-divide-sqrt"
                                    : "-cl-std=CL1.2 -w";
    error = opencl->api.clBuildProgram(created, 1, &opencl->id, options, NULL, NULL);
    if (error != 0) {
        const sk_status status = refuse_build(opencl, module, created, error);
        opencl->api.clReleaseProgram(created);
        return status;
    }
    /* Registered after each build, it runs before the destructors of what the build set up. */
    atexit(finish_at_exit);
    *program = created;
    return SK_OK;
}

static sk_status find(void *self, void *program, const sk_device_entry *entry,
                      device_function *function) {
    const opencl_device *const opencl = self;
    int32_t error = 0;
    size_t threads = 0;
    void *const kernel = opencl->api.clCreateKernel(program, entry->name, &error);
    ERROR_TRY(check("clCreateKernel", error));
    ERROR_TRY(CALL(opencl, clGetKernelWorkGroupInfo, kernel, opencl->id,
                   OPENCL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL));
    opencl_function *const found = calloc(1, sizeof *found + entry->input_count * sizeof(uint64_t));
    if (found == NULL) {
        return ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    found->kernel = kernel;
    *function = (device_function){found, (int64_t)threads};
    return SK_OK;
}

/* Buffers are always set, since a new one may have the address of one that was released. */
static sk_status set_inputs(const opencl_device *opencl, opencl_function *function,
                            const sk_device_entry *entry, void **values) {
    const bool was_set = function->is_set;
    function->is_set = false;
    for (uint32_t index = 0; index < entry->input_count; index++) {
        const size_t size = entry->inputs[index].size;
        if (size > 0 && size <= sizeof(uint64_t)) {
            uint64_t value = 0;
            memcpy(&value, values[index], size);
            if (was_set && value == function->values[index]) {
                continue;
            }
            function->values[index] = value;
        }
        ERROR_TRY(CALL(opencl, clSetKernelArg, function->kernel, index,
                       size ? size : sizeof(void *), values[index]));
    }
    function->is_set = true;
    return SK_OK;
}

static sk_status launch_grid(void *self, void *handle, const sk_device_entry *entry,
                             const device_grid *grid, void **values) {
    const opencl_device *const opencl = self;
    opencl_function *const function = handle;
    ERROR_TRY(set_inputs(opencl, function, entry, values));
    const size_t local[3] = {grid->group[0], grid->group[1], 1};
    const size_t global[3] = {local[0] * grid->groups[0], local[1] * grid->groups[1],
                              grid->groups[2]};
    return CALL(opencl, clEnqueueNDRangeKernel, opencl->queue, function->kernel, 3, NULL, global,
                local, 0, NULL, NULL);
}

static sk_status finish(void *self) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clFinish, opencl->queue);
}

const device_backend opencl_backend = {.open = open_device,
                                       .allocate = allocate,
                                       .release = release,
                                       .write = write_buffer,
                                       .read = read_buffer,
                                       .copy = copy_buffer,
                                       .build = build,
                                       .find = find,
                                       .launch = launch_grid,
                                       .finish = finish};
