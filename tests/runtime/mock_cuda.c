/* The functions of both libraries. Work is done as soon as it is queued, in host
 * memory. A call fails, as the real one does, without a context or outside a buffer. */
#include "mock_cuda.h"

#include "cuda/api.h"

#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define DECLARE(table, result, name, parameters) result name parameters;
CUDA_DRIVER_FUNCTIONS(DECLARE, none)
CUDA_COMPILER_FUNCTIONS(DECLARE, none)

enum {
    INVALID_VALUE = 1,
    COMPILATION_FAILED = 6,
    INVALID_IMAGE = 200,
    INVALID_CONTEXT = 201,
    MOST_BUFFERS = 64
};

mock_state mock = {.driver_version = 42000,
                   .architecture = 10,
                   .compiler_architecture = 10,
                   .memory_size = (size_t)1 << 30};

static const char image_text[] = "mock machine code";

static int contexts[MOCK_DEVICE_COUNT] = {0, 1};
static _Thread_local int *current;

static struct buffer {
    char *data;
    size_t size;
    int device;
} buffers[MOST_BUFFERS];

static int planned_error(const char *function) {
    const bool is_named = mock.failing != NULL && strcmp(mock.failing, function) == 0;
    return is_named && mock.successes-- <= 0 ? mock.error : 0;
}

#define BEGIN(is_valid)                                                                            \
    do {                                                                                           \
        const int begin_error = current == NULL ? INVALID_CONTEXT : planned_error(__func__);       \
        if (begin_error != 0 || !(is_valid)) {                                                     \
            return begin_error ? begin_error : INVALID_VALUE;                                      \
        }                                                                                          \
    } while (0)

static struct buffer *find_buffer(const void *address, size_t size) {
    for (struct buffer *buffer = buffers; buffer < buffers + MOST_BUFFERS; buffer++) {
        const uintptr_t offset = (uintptr_t)address - (uintptr_t)buffer->data;
        if (offset < buffer->size && size <= buffer->size - offset && buffer->device == *current) {
            return buffer;
        }
    }
    return NULL;
}

static bool is_own(const mock_stream *stream) {
    return stream == NULL || stream->device == *current;
}

/* ---- Devices and contexts ---- */

int cuInit(unsigned flags) {
    return flags ? INVALID_VALUE : planned_error(__func__);
}

int cuDriverGetVersion(int *version) {
    *version = mock.driver_version;
    return 0;
}

int cuGetErrorString(int error, const char **text) {
    *text = error == CUDA_OUT_OF_MEMORY ? "out of memory" : "a mock failure";
    return 0;
}

int cuDeviceGetCount(int *count) {
    *count = MOCK_DEVICE_COUNT;
    return 0;
}

int cuDeviceGet(int *device, int ordinal) {
    *device = ordinal;
    return 0;
}

int cuDeviceGetName(char *name, int capacity, int device) {
    strncpy(name, device == 0 ? "first mock" : "second mock", (size_t)capacity);
    return 0;
}

int cuDeviceGetAttribute(int *value, int attribute, int device) {
    (void)device;
    *value = attribute == CUDA_DEVICE_CAPABILITY_MAJOR   ? mock.architecture / 10
             : attribute == CUDA_DEVICE_CAPABILITY_MINOR ? mock.architecture % 10
                                                         : 64;
    return 0;
}

int cuDeviceTotalMem_v2(size_t *size, int device) {
    (void)device;
    *size = mock.memory_size;
    return 0;
}

int cuDevicePrimaryCtxRetain(void **context, int device) {
    *context = &contexts[device];
    mock.context_count++;
    return planned_error(__func__);
}

int cuDevicePrimaryCtxRelease_v2(int device) {
    (void)device;
    mock.context_count--;
    return 0;
}

int cuCtxGetCurrent(void **context) {
    *context = current;
    return 0;
}

int cuCtxSetCurrent(void *context) {
    current = context;
    return 0;
}

/* ---- Memory ---- */

int cuMemAlloc_v2(void **address, size_t size) {
    BEGIN(size > 0);
    struct buffer *buffer = buffers;
    while (buffer < buffers + MOST_BUFFERS && buffer->data != NULL) {
        buffer++;
    }
    if (buffer == buffers + MOST_BUFFERS || mock.bytes_in_use + size > mock.memory_size) {
        return CUDA_OUT_OF_MEMORY;
    }
    *buffer = (struct buffer){memset(malloc(size), 0xa5, size), size, *current};
    *address = buffer->data;
    mock.bytes_in_use += size;
    mock.allocation_count++;
    return 0;
}

int *mock_allocate(size_t size) {
    void *address = NULL;
    current = &contexts[0];
    cuMemAlloc_v2(&address, size);
    return address;
}

int cuMemFree_v2(void *address) {
    BEGIN(find_buffer(address, 1));
    struct buffer *const buffer = find_buffer(address, 1);
    mock.bytes_in_use -= buffer->size;
    free(buffer->data);
    *buffer = (struct buffer){0};
    return 0;
}

int cuMemHostAlloc(void **address, size_t size, unsigned flags) {
    BEGIN(flags == 0);
    *address = malloc(size);
    return 0;
}

int cuMemFreeHost(void *address) {
    free(address);
    return 0;
}

int cuPointerGetAttribute(void *value, int attribute, const void *address) {
    BEGIN(attribute == CUDA_POINTER_DEVICE_POINTER && find_buffer(address, 1));
    memcpy(value, &address, sizeof address);
    return 0;
}

int cuMemsetD8Async(void *to, unsigned char value, size_t size, void *stream) {
    BEGIN(find_buffer(to, size) && is_own(stream));
    memset(to, value, size);
    return 0;
}

int cuMemcpyHtoDAsync_v2(void *to, const void *from, size_t size, void *stream) {
    BEGIN(find_buffer(to, size) && is_own(stream));
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyDtoHAsync_v2(void *to, void *from, size_t size, void *stream) {
    BEGIN(find_buffer(from, size) && is_own(stream));
    memcpy(to, from, size);
    return 0;
}

int cuMemcpyDtoDAsync_v2(void *to, void *from, size_t size, void *stream) {
    BEGIN(find_buffer(to, size) && find_buffer(from, size) && is_own(stream));
    memcpy(to, from, size);
    return 0;
}

/* ---- Streams and events ---- */

int cuEventCreate(void **event, unsigned flags) {
    BEGIN(flags == CUDA_EVENT_DISABLE_TIMING);
    *event = current;
    return 0;
}

int cuEventRecord(void *event, void *stream) {
    BEGIN(event == current && is_own(stream));
    return 0;
}

int cuEventSynchronize(void *event) {
    BEGIN(event != NULL);
    return 0;
}

int cuStreamCreate(void **stream, unsigned flags) {
    static mock_stream streams[MOCK_DEVICE_COUNT];
    BEGIN(flags == CUDA_STREAM_NON_BLOCKING);
    streams[*current].device = *current;
    *stream = &streams[*current];
    return 0;
}

int cuStreamGetCtx(void *stream, void **context) {
    BEGIN(true);
    *context = stream ? &contexts[((mock_stream *)stream)->device] : current;
    return 0;
}

int cuStreamWaitEvent(void *stream, void *event, unsigned flags) {
    BEGIN(event != NULL && flags == 0);
    if (stream != NULL) {
        ((mock_stream *)stream)->wait_count++;
    }
    return 0;
}

int cuStreamSynchronize(void *stream) {
    BEGIN(is_own(stream));
    return 0;
}

/* ---- Code ---- */

int cuModuleLoadData(void **module, const void *image) {
    BEGIN(true);
    *module = current;
    return strcmp(image, image_text) == 0 ? 0 : INVALID_IMAGE;
}

int cuModuleUnload(void *module) {
    BEGIN(module == current);
    return 0;
}

int cuModuleGetFunction(void **function, void *module, const char *name) {
    BEGIN(module == current && strcmp(name, "increment") == 0);
    *function = module;
    return 0;
}

int cuFuncGetAttribute(int *value, int attribute, void *function) {
    BEGIN(attribute == CUDA_FUNCTION_MAX_THREADS && function == current);
    *value = 1024;
    return 0;
}

int cuLaunchKernel(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                   unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_size,
                   void *stream, void **values, void **extra) {
    const int64_t first = *(int64_t *)values[1];
    const int64_t count = *(int64_t *)values[2] - first;
    int *const row = *(int **)values[0] + first;
    BEGIN(function == current && (int64_t)grid_x * block_x >= count &&
          grid_y * grid_z * block_y * block_z == 1 && shared_size == 0 && extra == NULL &&
          is_own(stream) && find_buffer(row, (size_t)count * sizeof *row));
    for (int64_t index = 0; index < count; index++) {
        row[index]++;
    }
    if (stream != NULL) {
        ((mock_stream *)stream)->launch_count++;
    }
    mock.latest_device = *current;
    return 0;
}

/* ---- NVRTC ---- */

const char *nvrtcGetErrorString(int error) {
    return error ? "a mock failure" : "success";
}

int nvrtcVersion(int *major, int *minor) {
    *major = 42;
    *minor = mock.compiler_minor;
    return 0;
}

int nvrtcGetNumSupportedArchs(int *count) {
    *count = 1;
    return 0;
}

int nvrtcGetSupportedArchs(int *architectures) {
    *architectures = mock.compiler_architecture;
    return 0;
}

int nvrtcCreateProgram(void **program, const char *source, const char *name, int header_count,
                       const char *const *headers, const char *const *header_names) {
    (void)name, (void)header_count, (void)headers, (void)header_names;
    strncpy(mock.source, source, sizeof mock.source - 1);
    *program = mock.source;
    return 0;
}

int nvrtcDestroyProgram(void **program) {
    *program = NULL;
    return 0;
}

/* As in CUDA 11, the default dialect is too old for generated code. */
int nvrtcCompileProgram(void *program, int count, const char *const *options) {
    (void)program;
    bool names_dialect = false;
    for (int index = 0; index < count; index++) {
        names_dialect |= strncmp(options[index], "--std=", strlen("--std=")) == 0;
    }
    mock.compile_count++;
    return names_dialect ? planned_error(__func__) : COMPILATION_FAILED;
}

#define HAND_OUT(what, text)                                                                       \
    int nvrtcGet##what##Size(void *program, size_t *size) {                                        \
        *size = sizeof text;                                                                       \
        return program == NULL;                                                                    \
    }                                                                                              \
    int nvrtcGet##what(void *program, char *bytes) {                                               \
        memcpy(bytes, text, sizeof text);                                                          \
        return program == NULL;                                                                    \
    }
HAND_OUT(ProgramLog, "the mock's\nlog")
HAND_OUT(CUBIN, image_text)
HAND_OUT(PTX, image_text)
