/* The parts of CUDA's driver API and of NVRTC that the runtime uses, so that it builds without the
 * toolkit. Handles and device addresses are pointers, and every result is an int, 0 for success. */
#ifndef STREAMRT_CUDA_API_H
#define STREAMRT_CUDA_API_H

#include "drivers/loader.h"

enum {
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_UNSUPPORTED_PTX_VERSION = 222,
    CUDA_DEVICE_MAX_BLOCK_X = 2,
    CUDA_DEVICE_MAX_BLOCK_Y = 3,
    CUDA_DEVICE_MULTIPROCESSORS = 16,
    CUDA_DEVICE_UNIFIED_ADDRESSING = 41,
    CUDA_DEVICE_CAPABILITY_MAJOR = 75,
    CUDA_DEVICE_CAPABILITY_MINOR = 76,
    CUDA_FUNCTION_MAX_THREADS = 0,
    CUDA_POINTER_DEVICE_POINTER = 3,
    CUDA_EVENT_DISABLE_TIMING = 2,
    CUDA_STREAM_NON_BLOCKING = 1,
    CUDA_STREAM_PER_THREAD = 2
};

/* clang-format off */
#define CUDA_DRIVER_FUNCTIONS(F, T) \
    F(T, int, cuInit, (unsigned flags)) \
    F(T, int, cuDriverGetVersion, (int *version)) \
    F(T, int, cuGetErrorString, (int error, const char **text)) \
    F(T, int, cuDeviceGetCount, (int *count)) \
    F(T, int, cuDeviceGet, (int *device, int ordinal)) \
    F(T, int, cuDeviceGetName, (char *name, int capacity, int device)) \
    F(T, int, cuDeviceGetAttribute, (int *value, int attribute, int device)) \
    F(T, int, cuDeviceTotalMem_v2, (size_t *size, int device)) \
    F(T, int, cuDevicePrimaryCtxRetain, (void **context, int device)) \
    F(T, int, cuDevicePrimaryCtxRelease_v2, (int device)) \
    F(T, int, cuCtxGetCurrent, (void **context)) \
    F(T, int, cuCtxSetCurrent, (void *context)) \
    F(T, int, cuMemAlloc_v2, (void **address, size_t size)) \
    F(T, int, cuMemFree_v2, (void *address)) \
    F(T, int, cuMemHostAlloc, (void **address, size_t size, unsigned flags)) \
    F(T, int, cuMemFreeHost, (void *address)) \
    F(T, int, cuPointerGetAttribute, (void *value, int attribute, const void *address)) \
    F(T, int, cuMemsetD8Async, (void *to, unsigned char value, size_t size, void *stream)) \
    F(T, int, cuMemcpyHtoDAsync_v2, (void *to, const void *from, size_t size, void *stream)) \
    F(T, int, cuMemcpyDtoHAsync_v2, (void *to, void *from, size_t size, void *stream)) \
    F(T, int, cuMemcpyDtoDAsync_v2, (void *to, void *from, size_t size, void *stream)) \
    F(T, int, cuModuleLoadData, (void **module, const void *image)) \
    F(T, int, cuModuleUnload, (void *module)) \
    F(T, int, cuModuleGetFunction, (void **function, void *module, const char *name)) \
    F(T, int, cuFuncGetAttribute, (int *value, int attribute, void *function)) \
    F(T, int, cuLaunchKernel, (void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, \
                               unsigned block_x, unsigned block_y, unsigned block_z, \
                               unsigned shared_size, void *stream, void **values, void **extra)) \
    F(T, int, cuEventCreate, (void **event, unsigned flags)) \
    F(T, int, cuEventRecord, (void *event, void *stream)) \
    F(T, int, cuEventSynchronize, (void *event)) \
    F(T, int, cuStreamCreate, (void **stream, unsigned flags)) \
    F(T, int, cuStreamGetCtx, (void *stream, void **context)) \
    F(T, int, cuStreamWaitEvent, (void *stream, void *event, unsigned flags)) \
    F(T, int, cuStreamSynchronize, (void *stream))

#define CUDA_COMPILER_FUNCTIONS(F, T) \
    F(T, const char *, nvrtcGetErrorString, (int error)) \
    F(T, int, nvrtcVersion, (int *major, int *minor)) \
    F(T, int, nvrtcGetNumSupportedArchs, (int *count)) \
    F(T, int, nvrtcGetSupportedArchs, (int *architectures)) \
    F(T, int, nvrtcCreateProgram, (void **program, const char *source, const char *name, \
                                   int header_count, const char *const *headers, \
                                   const char *const *header_names)) \
    F(T, int, nvrtcDestroyProgram, (void **program)) \
    F(T, int, nvrtcCompileProgram, (void *program, int count, const char *const *options)) \
    F(T, int, nvrtcGetProgramLogSize, (void *program, size_t *size)) \
    F(T, int, nvrtcGetProgramLog, (void *program, char *log)) \
    F(T, int, nvrtcGetCUBINSize, (void *program, size_t *size)) \
    F(T, int, nvrtcGetCUBIN, (void *program, char *image)) \
    F(T, int, nvrtcGetPTXSize, (void *program, size_t *size)) \
    F(T, int, nvrtcGetPTX, (void *program, char *image))

typedef struct cuda_driver_api {
    CUDA_DRIVER_FUNCTIONS(LOADER_MEMBER, cuda_driver_api)
} cuda_driver_api;

typedef struct cuda_compiler_api {
    CUDA_COMPILER_FUNCTIONS(LOADER_MEMBER, cuda_compiler_api)
} cuda_compiler_api;
/* clang-format on */

#endif
