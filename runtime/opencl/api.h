/* The parts of OpenCL 1.2 that the runtime uses, so that it builds without OpenCL's headers.
 * Each constant has the name of the standard's, with OPENCL_ for CL_. */
#ifndef STREAMRT_OPENCL_API_H
#define STREAMRT_OPENCL_API_H

#include "drivers/loader.h"

enum {
    OPENCL_MEM_OBJECT_ALLOCATION_FAILURE = -4,
    OPENCL_OUT_OF_RESOURCES = -5,
    OPENCL_OUT_OF_HOST_MEMORY = -6,
    OPENCL_INVALID_BUFFER_SIZE = -61,

    OPENCL_DEVICE_TYPE_CPU = 1 << 1,
    OPENCL_DEVICE_TYPE_GPU = 1 << 2,
    OPENCL_DEVICE_TYPE_ACCELERATOR = 1 << 3,

    OPENCL_FP_DENORM = 1 << 0,
    OPENCL_FP_INF_NAN = 1 << 1,
    OPENCL_FP_ROUND_TO_NEAREST = 1 << 2,
    OPENCL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT = 1 << 7,

    OPENCL_MEM_READ_WRITE = 1 << 0,
    OPENCL_MEM_ALLOC_HOST_PTR = 1 << 4,
    OPENCL_MAP_READ = 1 << 0,
    OPENCL_MAP_WRITE = 1 << 1,
    OPENCL_MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED = 1 << 1,

    OPENCL_PLATFORM_VERSION = 0x0901,
    OPENCL_DEVICE_MAX_COMPUTE_UNITS = 0x1002,
    OPENCL_DEVICE_MAX_WORK_ITEM_SIZES = 0x1005,
    OPENCL_DEVICE_MAX_MEM_ALLOC_SIZE = 0x1010,
    OPENCL_DEVICE_SINGLE_FP_CONFIG = 0x101b,
    OPENCL_DEVICE_GLOBAL_MEM_SIZE = 0x101f,
    OPENCL_DEVICE_LOCAL_MEM_SIZE = 0x1023,
    OPENCL_DEVICE_ENDIAN_LITTLE = 0x1026,
    OPENCL_DEVICE_AVAILABLE = 0x1027,
    OPENCL_DEVICE_COMPILER_AVAILABLE = 0x1028,
    OPENCL_DEVICE_NAME = 0x102b,
    OPENCL_DRIVER_VERSION = 0x102d,
    OPENCL_DEVICE_PROFILE = 0x102e,
    OPENCL_DEVICE_EXTENSIONS = 0x1030,
    OPENCL_DEVICE_VERSION = 0x102f,
    OPENCL_DEVICE_DOUBLE_FP_CONFIG = 0x1032,
    OPENCL_CONTEXT_PLATFORM = 0x1084,
    OPENCL_PROGRAM_BINARY_SIZES = 0x1165,
    OPENCL_PROGRAM_BINARIES = 0x1166,
    OPENCL_PROGRAM_BUILD_LOG = 0x1183,
    OPENCL_KERNEL_WORK_GROUP_SIZE = 0x11b0,
    OPENCL_KERNEL_LOCAL_MEM_SIZE = 0x11b2,
    OPENCL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV = 0x4000
};

/* Handles are pointers, and so are the callbacks that the runtime leaves null. */
/* clang-format off */
#define OPENCL_EVENTS uint32_t wait_count, void *const *wait_list, void **event
#define OPENCL_ANSWER uint32_t question, size_t capacity, void *answer, size_t *size

#define OPENCL_FUNCTIONS(F, T) \
    F(T, int32_t, clGetPlatformIDs, (uint32_t capacity, void **platforms, uint32_t *count)) \
    F(T, int32_t, clGetPlatformInfo, (void *platform, OPENCL_ANSWER)) \
    F(T, int32_t, clGetDeviceIDs, (void *platform, uint64_t type, uint32_t capacity, \
                                   void **devices, uint32_t *count)) \
    F(T, int32_t, clGetDeviceInfo, (void *device, OPENCL_ANSWER)) \
    F(T, void *, clCreateContext, (const intptr_t *properties, uint32_t count, \
                                   void *const *devices, void *notify, void *data, int32_t *error)) \
    F(T, void *, clCreateCommandQueue, (void *context, void *device, uint64_t properties, \
                                        int32_t *error)) \
    F(T, void *, clCreateBuffer, (void *context, uint64_t flags, size_t size, void *host, \
                                  int32_t *error)) \
    F(T, int32_t, clReleaseMemObject, (void *buffer)) \
    F(T, int32_t, clEnqueueWriteBuffer, (void *queue, void *buffer, uint32_t blocking, \
                                         size_t offset, size_t size, const void *from, \
                                         OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueReadBuffer, (void *queue, void *buffer, uint32_t blocking, \
                                        size_t offset, size_t size, void *to, OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueCopyBuffer, (void *queue, void *from, void *to, size_t from_offset, \
                                        size_t to_offset, size_t size, OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueFillBuffer, (void *queue, void *buffer, const void *pattern, \
                                        size_t pattern_size, size_t offset, size_t size, \
                                        OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueMigrateMemObjects, (void *queue, uint32_t count, void *const *buffers, \
                                               uint64_t flags, OPENCL_EVENTS)) \
    F(T, void *, clEnqueueMapBuffer, (void *queue, void *buffer, uint32_t blocking, \
                                      uint64_t flags, size_t offset, size_t size, OPENCL_EVENTS, \
                                      int32_t *error)) \
    F(T, int32_t, clEnqueueUnmapMemObject, (void *queue, void *buffer, void *data, OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueMarkerWithWaitList, (void *queue, OPENCL_EVENTS)) \
    F(T, int32_t, clEnqueueBarrierWithWaitList, (void *queue, OPENCL_EVENTS)) \
    F(T, int32_t, clWaitForEvents, (uint32_t count, void *const *events)) \
    F(T, int32_t, clReleaseEvent, (void *event)) \
    F(T, void *, clCreateProgramWithBinary, (void *context, uint32_t count, void *const *devices, \
                                             const size_t *sizes, const unsigned char **images, \
                                             int32_t *statuses, int32_t *error)) \
    F(T, int32_t, clGetProgramInfo, (void *program, OPENCL_ANSWER)) \
    F(T, void *, clCreateProgramWithSource, (void *context, uint32_t count, \
                                             const char *const *texts, const size_t *lengths, \
                                             int32_t *error)) \
    F(T, int32_t, clBuildProgram, (void *program, uint32_t count, void *const *devices, \
                                   const char *options, void *notify, void *data)) \
    F(T, int32_t, clGetProgramBuildInfo, (void *program, void *device, OPENCL_ANSWER)) \
    F(T, int32_t, clReleaseProgram, (void *program)) \
    F(T, void *, clCreateKernel, (void *program, const char *name, int32_t *error)) \
    F(T, int32_t, clReleaseKernel, (void *kernel)) \
    F(T, int32_t, clGetKernelWorkGroupInfo, (void *kernel, void *device, OPENCL_ANSWER)) \
    F(T, int32_t, clSetKernelArg, (void *kernel, uint32_t index, size_t size, const void *value)) \
    F(T, int32_t, clEnqueueNDRangeKernel, (void *queue, void *kernel, uint32_t rank, \
                                           const size_t *offset, const size_t *global, \
                                           const size_t *local, OPENCL_EVENTS)) \
    F(T, int32_t, clFlush, (void *queue)) \
    F(T, int32_t, clFinish, (void *queue))

typedef struct opencl_api {
    OPENCL_FUNCTIONS(LOADER_MEMBER, opencl_api)
} opencl_api;
/* clang-format on */

#endif
