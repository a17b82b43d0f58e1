/* OpenCL through the ICD loader: a GPU of any platform, or else an accelerator or a CPU. */
#include "drivers/backend.h"

#include "core/error.h"
#include "core/layout.h"
#include "drivers/ptx.h"
#include "opencl/api.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define MOST_PLATFORMS 16
#define MOST_DEVICES 16
#define LONGEST_EXTENSIONS 16384
#define MOST_DIMENSIONS 16

typedef struct opencl_device {
    opencl_api api;
    void *platform;
    void *id;
    void *context;
    void *queues[DEVICE_QUEUE_COUNT];
    char options[96];
    bool is_cpu;
    bool is_nvidia;
    uint64_t release_count; /* of buffers, plus 1 */
    pid_t opener;
} opencl_device;

/* A kernel keeps its arguments, and most are the same from one launch to the next. */
typedef struct opencl_function {
    void *kernel;
    uint64_t set_at;   /* the device's release count at the latest launch, or 0 */
    uint64_t values[]; /* of each input, at that launch */
} opencl_function;

static const loader_symbol symbols[] = {OPENCL_FUNCTIONS(LOADER_SYMBOL, opencl_api)};

static opencl_device first;

static sk_status check(const char *function, int32_t error) {
    if (error == OPENCL_MEM_OBJECT_ALLOCATION_FAILURE || error == OPENCL_OUT_OF_HOST_MEMORY) {
        return ERROR_SET(SK_ERROR_MEMORY, "%s failed: out of memory (OpenCL error %d)", function,
                         error);
    }
    return error ? ERROR_SET(SK_ERROR_DEVICE, "%s failed%s (OpenCL error %d)", function,
                             error == OPENCL_OUT_OF_RESOURCES ? ": out of resources" : "", error)
                 : SK_OK;
}

#define CALL(opencl, function, ...) check(#function, (opencl)->api.function(__VA_ARGS__))

/* ---- Opening ---- */

/* A device that does not know the question leaves the answer as it was. */
static void ask(const opencl_device *opencl, uint32_t question, void *answer, size_t capacity) {
    opencl->api.clGetDeviceInfo(opencl->id, question, capacity, answer, NULL);
}

static bool has_extension(const opencl_device *opencl, const char *name) {
    char extensions[LONGEST_EXTENSIONS] = "";
    ask(opencl, OPENCL_DEVICE_EXTENSIONS, extensions, sizeof extensions - 1);
    return strstr(extensions, name) != NULL;
}

static bool says(const opencl_device *opencl, uint32_t question) {
    uint32_t answer = 0;
    ask(opencl, question, &answer, sizeof answer);
    return answer != 0;
}

static bool starts_with(const opencl_device *opencl, uint32_t question, const char *start) {
    char answer[512] = "";
    ask(opencl, question, answer, sizeof answer);
    return strncmp(answer, start, strlen(start)) == 0;
}

/* An older driver lacks functions that the loader would call all the same. Only the embedded
 * profile may lack the 64-bit integers that every kernel has. */
static bool is_usable(const opencl_device *opencl) {
    return says(opencl, OPENCL_DEVICE_AVAILABLE) &&
           says(opencl, OPENCL_DEVICE_COMPILER_AVAILABLE) &&
           says(opencl, OPENCL_DEVICE_ENDIAN_LITTLE) ==
               (__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__) &&
           !starts_with(opencl, OPENCL_DEVICE_VERSION, "OpenCL 1.0") &&
           !starts_with(opencl, OPENCL_DEVICE_VERSION, "OpenCL 1.1") &&
           (starts_with(opencl, OPENCL_DEVICE_PROFILE, "FULL") ||
            has_extension(opencl, "cles_khr_int64"));
}

static bool pick_device_of(opencl_device *opencl, void *platform, uint64_t type, int ordinal) {
    void *ids[MOST_DEVICES];
    uint32_t count = 0;
    if (opencl->api.clGetDeviceIDs(platform, type, MOST_DEVICES, ids, &count) != 0) {
        return false;
    }
    count = count < MOST_DEVICES ? count : MOST_DEVICES;
    for (uint32_t index = 0; index < count; index++) {
        opencl->id = ids[(index + (uint32_t)ordinal) % count];
        if (is_usable(opencl)) {
            return true;
        }
    }
    return false;
}

static sk_status pick_device(opencl_device *opencl, int ordinal, device_info *info) {
    static const uint64_t types[] = {OPENCL_DEVICE_TYPE_GPU, OPENCL_DEVICE_TYPE_ACCELERATOR,
                                     OPENCL_DEVICE_TYPE_CPU};
    void *platforms[MOST_PLATFORMS];
    uint32_t count = 0;
    if (opencl->api.clGetPlatformIDs(MOST_PLATFORMS, platforms, &count) != 0 || count == 0) {
        return ERROR_SET(SK_ERROR_TARGET, "no OpenCL driver is registered with the loader");
    }
    for (size_t type = 0; type < sizeof types / sizeof types[0]; type++) {
        for (uint32_t index = 0; index < count && index < MOST_PLATFORMS; index++) {
            if (pick_device_of(opencl, platforms[index], types[type], ordinal)) {
                opencl->platform = platforms[index];
                opencl->is_cpu = info->is_cpu = types[type] == OPENCL_DEVICE_TYPE_CPU;
                return SK_OK;
            }
        }
    }
    return ERROR_SET(SK_ERROR_TARGET,
                     "no OpenCL driver has an available device of version 1.2 or later, with a "
                     "compiler, 64-bit integers and the host's byte order");
}

static void describe(const opencl_device *opencl, device_info *info) {
    const uint64_t ieee = OPENCL_FP_DENORM | OPENCL_FP_INF_NAN | OPENCL_FP_ROUND_TO_NEAREST;
    uint64_t floats = 0;
    uint64_t doubles = 0;
    uint64_t memory_size = 0;
    uint32_t unit_count = 1;
    size_t max_group[MOST_DIMENSIONS] = {1, 1, 1};
    char name[sizeof info->name - 16] = "unnamed";
    ask(opencl, OPENCL_DEVICE_SINGLE_FP_CONFIG, &floats, sizeof floats);
    ask(opencl, OPENCL_DEVICE_DOUBLE_FP_CONFIG, &doubles, sizeof doubles);
    ask(opencl, OPENCL_DEVICE_GLOBAL_MEM_SIZE, &memory_size, sizeof memory_size);
    ask(opencl, OPENCL_DEVICE_MAX_COMPUTE_UNITS, &unit_count, sizeof unit_count);
    ask(opencl, OPENCL_DEVICE_MAX_WORK_ITEM_SIZES, max_group, sizeof max_group);
    ask(opencl, OPENCL_DEVICE_NAME, name, sizeof name);
    snprintf(info->name, sizeof info->name, "%s (OpenCL)", name);
    info->has_doubles = doubles != 0;
    info->has_long_atomics = has_extension(opencl, "cl_khr_int64_base_atomics");
    info->has_ieee_floats = (floats & ieee) == ieee;
    info->rounds_correctly = (floats & OPENCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT) != 0;
    info->unit_count = unit_count;
    for (int dimension = 0; dimension < 3; dimension++) {
        info->max_group[dimension] = (int64_t)max_group[dimension];
    }
    info->memory_size = memory_size;
}

/* Subnormals are kept, unless an option asks to flush them. */
static void choose_options(opencl_device *opencl, device_info *info) {
    char platform[384] = "";
    char driver[256] = "";
    opencl->api.clGetPlatformInfo(opencl->platform, OPENCL_PLATFORM_VERSION, sizeof platform,
                                  platform, NULL);
    ask(opencl, OPENCL_DRIVER_VERSION, driver, sizeof driver);
    /* Only NVIDIA's own compiler takes its instructions. */
    uint32_t generation = 0;
    if (strstr(platform, "CUDA") != NULL && strcasestr(platform, "pocl") == NULL) {
        ask(opencl, OPENCL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, &generation, sizeof generation);
    }
    opencl->is_nvidia = generation > 0;
    snprintf(opencl->options, sizeof opencl->options, "-cl-std=CL1.2 -w -DSK_NVIDIA=%u%s",
             generation, info->rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "");
    snprintf(info->toolchain, sizeof info->toolchain, "%s, driver %s, %s, " PTX_MENDING, platform,
             driver, opencl->options);
    /* To give a binary, PoCL generates code for every entry, whether it ever runs or not. */
    info->caches_itself = strcasestr(platform, "pocl") != NULL;
}

/* A driver that runs on the host's threads would crash if exit tore it down in mid-launch. */
static void finish_at_exit(void) {
    if (getpid() == first.opener) {
        first.api.clFinish(first.queues[DEVICE_MAIN]);
    }
}

static sk_status open_device(int ordinal, void **self, device_info *info) {
    opencl_device *const opencl = *self = &first;
    if (loader_load("libOpenCL.so.1", symbols, sizeof symbols / sizeof symbols[0], &opencl->api) !=
        SK_OK) {
        return ERROR_SET(SK_ERROR_TARGET, "no OpenCL loader (%s)", error_drafted());
    }
    ERROR_TRY(pick_device(opencl, ordinal, info));
    describe(opencl, info);
    choose_options(opencl, info);
    opencl->release_count = 1;
    opencl->opener = getpid();
    int32_t error = 0;
    const intptr_t properties[] = {OPENCL_CONTEXT_PLATFORM, (intptr_t)opencl->platform, 0};
    opencl->context = opencl->api.clCreateContext(properties, 1, &opencl->id, NULL, NULL, &error);
    ERROR_TRY(check("clCreateContext", error));
    for (int queue = 0; queue < DEVICE_QUEUE_COUNT && error == 0; queue++) {
        opencl->queues[queue] =
            opencl->api.clCreateCommandQueue(opencl->context, opencl->id, 0, &error);
    }
    return check("clCreateCommandQueue", error);
}

/* ---- Order ---- */

/* Another queue may wait only for an event whose own queue has been flushed. */
static sk_status mark(void *self, device_queue queue, void **event) {
    const opencl_device *const opencl = self;
    if (*event != NULL) {
        opencl->api.clReleaseEvent(*event);
        *event = NULL;
    }
    ERROR_TRY(CALL(opencl, clEnqueueMarkerWithWaitList, opencl->queues[queue], 0, NULL, event));
    return CALL(opencl, clFlush, opencl->queues[queue]);
}

static sk_status follow(void *self, device_queue queue, void *event) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clEnqueueBarrierWithWaitList, opencl->queues[queue], 1, &event, NULL);
}

static sk_status wait_for(void *self, void *event) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clWaitForEvents, 1, &event);
}

static sk_status finish(void *self, device_queue queue) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clFinish, opencl->queues[queue]);
}

/* ---- Memory ---- */

/* In a call that only gets memory, that is the resource which is lacking. */
static sk_status check_allocation(const char *function, int32_t error) {
    const sk_status status = check(function, error);
    return error == OPENCL_OUT_OF_RESOURCES ? SK_ERROR_MEMORY : status;
}

/* Some drivers give more than their limit, so it only explains a refusal. */
static sk_status refuse_size(const opencl_device *opencl) {
    uint64_t largest = 0;
    ask(opencl, OPENCL_DEVICE_MAX_MEM_ALLOC_SIZE, &largest, sizeof largest);
    return ERROR_SET(SK_ERROR_MEMORY, "one buffer holds at most %" PRIu64 " bytes there", largest);
}

static sk_status create_buffer(const opencl_device *opencl, uint64_t flags, size_t size,
                               void **buffer) {
    int32_t error = 0;
    *buffer = opencl->api.clCreateBuffer(opencl->context, OPENCL_MEM_READ_WRITE | flags, size, NULL,
                                         &error);
    return error == OPENCL_INVALID_BUFFER_SIZE ? refuse_size(opencl)
                                               : check_allocation("clCreateBuffer", error);
}

static void release(void *self, void *buffer) {
    opencl_device *const opencl = self;
    opencl->release_count++;
    opencl->api.clReleaseMemObject(buffer);
}

/* A driver may put off finding a buffer's memory until its first use. The migration is such a use,
 * at a time when the pool can still make room. */
static sk_status allocate(void *self, size_t size, void **buffer) {
    const opencl_device *const opencl = self;
    ERROR_TRY(create_buffer(opencl, 0, size, buffer));
    const int32_t error = opencl->is_cpu
                              ? 0
                              : opencl->api.clEnqueueMigrateMemObjects(
                                    opencl->queues[DEVICE_MAIN], 1, buffer,
                                    OPENCL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED, 0, NULL, NULL);
    if (error != 0) {
        release(self, *buffer);
    }
    return check_allocation("clEnqueueMigrateMemObjects", error);
}

/* OpenCL has no call for this, but drivers pin the buffers that they keep on the host. */
static sk_status pin(void *self, size_t size, device_pinned *pinned) {
    const opencl_device *const opencl = self;
    int32_t error = 0;
    ERROR_TRY(create_buffer(opencl, OPENCL_MEM_ALLOC_HOST_PTR, size, &pinned->handle));
    pinned->data = opencl->api.clEnqueueMapBuffer(opencl->queues[DEVICE_UPLOADS], pinned->handle,
                                                  true, OPENCL_MAP_READ | OPENCL_MAP_WRITE, 0, size,
                                                  0, NULL, NULL, &error);
    if (error != 0) {
        release(self, pinned->handle);
    }
    return check("clEnqueueMapBuffer", error);
}

static void unpin(void *self, const device_pinned *pinned) {
    const opencl_device *const opencl = self;
    opencl->api.clEnqueueUnmapMemObject(opencl->queues[DEVICE_UPLOADS], pinned->handle,
                                        pinned->data, 0, NULL, NULL);
    finish(self, DEVICE_UPLOADS);
    release(self, pinned->handle);
}

static sk_status queue_write(const opencl_device *opencl, device_queue queue, bool waits,
                             device_place to, const void *from, size_t size) {
    return CALL(opencl, clEnqueueWriteBuffer, opencl->queues[queue], to.buffer, waits,
                (size_t)to.offset, size, from, 0, NULL, NULL);
}

static sk_status queue_read(const opencl_device *opencl, device_queue queue, bool waits,
                            device_place from, void *to, size_t size) {
    return CALL(opencl, clEnqueueReadBuffer, opencl->queues[queue], from.buffer, waits,
                (size_t)from.offset, size, to, 0, NULL, NULL);
}

static sk_status write_buffer(void *self, device_place to, const void *from, size_t size) {
    return queue_write(self, DEVICE_MAIN, true, to, from, size);
}

static sk_status read_buffer(void *self, device_place from, void *to, size_t size) {
    return queue_read(self, DEVICE_MAIN, true, from, to, size);
}

static sk_status send(void *self, device_queue queue, device_place to, const void *from,
                      size_t size) {
    return queue_write(self, queue, false, to, from, size);
}

static sk_status receive(void *self, device_queue queue, device_place from, void *to, size_t size) {
    return queue_read(self, queue, false, from, to, size);
}

static sk_status copy_buffer(void *self, device_place to, device_place from, size_t size) {
    const opencl_device *const opencl = self;
    return CALL(opencl, clEnqueueCopyBuffer, opencl->queues[DEVICE_MAIN], from.buffer, to.buffer,
                (size_t)from.offset, (size_t)to.offset, size, 0, NULL, NULL);
}

/* Drivers fill a pattern at a time, so the longest that divides the size is the fastest. */
static sk_status zero(void *self, void *buffer, size_t size) {
    static const char zeros[16];
    const opencl_device *const opencl = self;
    const size_t pattern = size % sizeof zeros == 0 ? sizeof zeros : size & -size;
    return CALL(opencl, clEnqueueFillBuffer, opencl->queues[DEVICE_MAIN], buffer, zeros, pattern, 0,
                size, 0, NULL, NULL);
}

/* ---- Code ---- */

static sk_status refuse_build(const opencl_device *opencl, const char *name, void *program,
                              int32_t error) {
    size_t size = 0;
    memory_block log;
    opencl->api.clGetProgramBuildInfo(program, opencl->id, OPENCL_PROGRAM_BUILD_LOG, 0, NULL,
                                      &size);
    ERROR_TRY(memory_allocate_zeroed(&log, size + 1, 1));
    opencl->api.clGetProgramBuildInfo(program, opencl->id, OPENCL_PROGRAM_BUILD_LOG, size, log.data,
                                      NULL);
    error_draft("the OpenCL driver cannot compile %s (error %d): %s", name, error,
                (const char *)log.data);
    memory_release(&log);
    return SK_ERROR_DEVICE;
}

/* Releases a program that it cannot build. */
static sk_status build(const opencl_device *opencl, const device_source *source, void *program) {
    /* Given no limit, NVIDIA's compiler saves registers by making each load wait for the last. */
    char options[sizeof opencl->options + 32];
    snprintf(options, sizeof options, "%s%s", opencl->options,
             opencl->is_nvidia && source->is_greedy ? " -cl-nv-maxrregcount=128" : "");
    const int32_t error = opencl->api.clBuildProgram(program, 1, &opencl->id, options, NULL, NULL);
    if (error != 0) {
        const sk_status status = refuse_build(opencl, source->name, program, error);
        opencl->api.clReleaseProgram(program);
        return status;
    }
    /* Registered after each build, it runs before the destructors of what the build set up. */
    atexit(finish_at_exit);
    return SK_OK;
}

static sk_status load(void *self, const device_source *source, const void *image, size_t size,
                      void **program) {
    const opencl_device *const opencl = self;
    const unsigned char *bytes = image;
    int32_t error = 0;
    *program = opencl->api.clCreateProgramWithBinary(opencl->context, 1, &opencl->id, &size, &bytes,
                                                     NULL, &error);
    ERROR_TRY(check("clCreateProgramWithBinary", error));
    return build(opencl, source, *program);
}

static sk_status save(const opencl_device *opencl, void *program, memory_block *image) {
    size_t size = 0;
    ERROR_TRY(
        check("clGetProgramInfo", opencl->api.clGetProgramInfo(program, OPENCL_PROGRAM_BINARY_SIZES,
                                                               sizeof size, &size, NULL)));
    ERROR_TRY(memory_allocate(image, size, 1));
    return check("clGetProgramInfo",
                 opencl->api.clGetProgramInfo(program, OPENCL_PROGRAM_BINARIES, sizeof image->data,
                                              &image->data, NULL));
}

/* NVIDIA's binary is PTX. On a failure, the program is released. */
static sk_status mend(opencl_device *opencl, const device_source *source, memory_block *binary,
                      void **program) {
    bool is_changed = false;
    sk_status status = save(opencl, *program, binary);
    if (status == SK_OK) {
        status = ptx_mend(binary, &is_changed);
    }
    if (status != SK_OK || is_changed) {
        opencl->api.clReleaseProgram(*program);
    }
    return status == SK_OK && is_changed ? load(opencl, source, binary->data, binary->size, program)
                                         : status;
}

static sk_status compile(void *self, const device_source *source, memory_block *image,
                         void **program) {
    opencl_device *const opencl = self;
    int32_t error = 0;
    *program =
        opencl->api.clCreateProgramWithSource(opencl->context, 1, &source->text, NULL, &error);
    ERROR_TRY(check("clCreateProgramWithSource", error));
    ERROR_TRY(build(opencl, source, *program));
    memory_block binary = {0};
    const sk_status status = opencl->is_nvidia ? mend(opencl, source, &binary, program) : SK_OK;
    /* Other drivers need not give a binary. */
    if (status == SK_OK && image != NULL &&
        (opencl->is_nvidia || save(opencl, *program, &binary) == SK_OK)) {
        *image = binary;
    } else {
        memory_release(&binary);
    }
    return status;
}

/* A driver may add shared memory of its own to what the code declares. */
static bool fits_shared_memory(const opencl_device *opencl, void *kernel) {
    uint64_t needed = 0;
    uint64_t present = UINT64_MAX;
    opencl->api.clGetKernelWorkGroupInfo(kernel, opencl->id, OPENCL_KERNEL_LOCAL_MEM_SIZE,
                                         sizeof needed, &needed, NULL);
    ask(opencl, OPENCL_DEVICE_LOCAL_MEM_SIZE, &present, sizeof present);
    return needed <= present;
}

static sk_status find(void *self, void *program, const sk_device_entry *entry,
                      device_function *function) {
    const opencl_device *const opencl = self;
    int32_t error = 0;
    size_t threads = 0;
    void *const kernel = opencl->api.clCreateKernel(program, entry->name, &error);
    ERROR_TRY(check("clCreateKernel", error));
    const sk_status status = CALL(opencl, clGetKernelWorkGroupInfo, kernel, opencl->id,
                                  OPENCL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
    opencl_function *const found =
        status == SK_OK ? calloc(1, sizeof *found + entry->input_count * sizeof(uint64_t)) : NULL;
    if (found == NULL) {
        opencl->api.clReleaseKernel(kernel);
        return status != SK_OK ? status : ERROR_SET(SK_ERROR_MEMORY, "out of memory");
    }
    found->kernel = kernel;
    *function =
        (device_function){found, fits_shared_memory(opencl, kernel) ? (int64_t)threads : 0, NULL};
    return SK_OK;
}

static void unload(void *self, void *function, void *program) {
    const opencl_device *const opencl = self;
    if (function != NULL) {
        opencl->api.clReleaseKernel(((opencl_function *)function)->kernel);
        free(function);
    }
    if (program != NULL) {
        opencl->api.clReleaseProgram(program);
    }
}

/* Sets the inputs that have changed. A new buffer may have the address of a released one, so after
 * a release all are set. */
static sk_status set_inputs(const opencl_device *opencl, opencl_function *function,
                            const sk_device_entry *entry, void **values) {
    const bool was_set = function->set_at == opencl->release_count;
    function->set_at = 0;
    for (uint32_t index = 0; index < entry->input_count; index++) {
        const size_t size = entry->inputs[index].size ? entry->inputs[index].size : sizeof(void *);
        if (size <= sizeof(uint64_t)) {
            uint64_t value = 0;
            layout_copy_element(&value, values[index], size);
            if (was_set && value == function->values[index]) {
                continue;
            }
            function->values[index] = value;
        }
        ERROR_TRY(CALL(opencl, clSetKernelArg, function->kernel, index, size, values[index]));
    }
    function->set_at = opencl->release_count;
    return SK_OK;
}

static sk_status launch_grid(void *self, void *handle, const sk_device_entry *entry,
                             const device_grid *grid, void **values) {
    const opencl_device *const opencl = self;
    opencl_function *const function = handle;
    ERROR_TRY(set_inputs(opencl, function, entry, values));
    const size_t local[3] = {grid->group[0], grid->group[1], grid->group[2]};
    const size_t global[3] = {local[0] * grid->groups[0], local[1] * grid->groups[1],
                              local[2] * grid->groups[2]};
    return CALL(opencl, clEnqueueNDRangeKernel, opencl->queues[DEVICE_MAIN], function->kernel, 3,
                NULL, global, local, 0, NULL, NULL);
}

const device_backend opencl_backend = {.open = open_device,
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
