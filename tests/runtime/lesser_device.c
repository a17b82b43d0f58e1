/* A layer for the OpenCL loader that makes the real device seem a lesser one, as these variables of
 * the environment say:
 *   LESSER_GROUP    the most threads in a group
 *   LESSER_MEMORY   the most bytes in all buffers together
 *   LESSER_FULL     minus the error for a buffer past that; a released one counts until clFinish
 *   LESSER_BUFFER   the most bytes in one buffer
 *   LESSER_SHARED   the bytes of shared memory
 *   LESSER_LACKS    "doubles", "division", "subnormals", "availability", "longs" or "byte order"
 *   LESSER_GPU      if it is set, a CPU passes for a GPU
 *   LESSER_NAME     the first letter of the device's name
 * It sets LESSER_LOADED, and LESSER_COMPILED once it has been given source. */
#define CL_TARGET_OPENCL_VERSION 300
#include <CL/cl_layer.h>

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

static const cl_icd_dispatch *real;
static size_t bytes_in_use;
static size_t bytes_released;

static size_t limit_of(const char *variable) {
    const char *const text = getenv(variable);
    return text ? strtoul(text, NULL, 10) : SIZE_MAX;
}

static bool lacks(const char *feature) {
    const char *const text = getenv("LESSER_LACKS");
    return text && strcmp(text, feature) == 0;
}

static cl_int get_devices(cl_platform_id platform, cl_device_type type, cl_uint capacity,
                          cl_device_id *devices, cl_uint *count) {
    const bool poses = type == CL_DEVICE_TYPE_GPU && getenv("LESSER_GPU");
    return real->clGetDeviceIDs(platform, poses ? CL_DEVICE_TYPE_CPU : type, capacity, devices,
                                count);
}

static cl_int get_device_info(cl_device_id device, cl_device_info question, size_t capacity,
                              void *answer, size_t *size) {
    const cl_int error = real->clGetDeviceInfo(device, question, capacity, answer, size);
    cl_device_fp_config *const config = error == CL_SUCCESS ? answer : NULL;
    const char *const name = getenv("LESSER_NAME");
    if (config && question == CL_DEVICE_DOUBLE_FP_CONFIG && lacks("doubles")) {
        *config = 0;
    } else if (config && question == CL_DEVICE_SINGLE_FP_CONFIG && lacks("division")) {
        *config &= ~(cl_device_fp_config)CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT;
    } else if (config && question == CL_DEVICE_SINGLE_FP_CONFIG && lacks("subnormals")) {
        *config &= ~(cl_device_fp_config)CL_FP_DENORM;
    } else if (config && question == CL_DEVICE_GLOBAL_MEM_SIZE && getenv("LESSER_MEMORY")) {
        *(cl_ulong *)answer = limit_of("LESSER_MEMORY");
    } else if (config && question == CL_DEVICE_MAX_MEM_ALLOC_SIZE && getenv("LESSER_BUFFER")) {
        *(cl_ulong *)answer = limit_of("LESSER_BUFFER");
    } else if (config && question == CL_DEVICE_LOCAL_MEM_SIZE && getenv("LESSER_SHARED")) {
        *(cl_ulong *)answer = limit_of("LESSER_SHARED");
    } else if (config && ((question == CL_DEVICE_AVAILABLE && lacks("availability")) ||
                          (question == CL_DEVICE_ENDIAN_LITTLE && lacks("byte order")))) {
        *(cl_bool *)answer = !*(cl_bool *)answer;
    } else if (config && question == CL_DEVICE_PROFILE && lacks("longs")) {
        strncpy(answer, "EMBEDDED_PROFILE", capacity);
    } else if (config && question == CL_DEVICE_NAME && name != NULL) {
        *(char *)answer = name[0];
    }
    return error;
}

/* Without doubles, source that so much as names the type does not compile. */
static cl_program create_program(cl_context context, cl_uint count, const char **texts,
                                 const size_t *lengths, cl_int *error) {
    setenv("LESSER_COMPILED", "yes", true);
    if (!lacks("doubles") || count != 1 || lengths != NULL) {
        return real->clCreateProgramWithSource(context, count, texts, lengths, error);
    }
    const char *lessened[] = {"#undef cl_khr_fp64\n#define double no_doubles_here\n", texts[0]};
    return real->clCreateProgramWithSource(context, 2, lessened, NULL, error);
}

static cl_int get_group_info(cl_kernel kernel, cl_device_id device,
                             cl_kernel_work_group_info question, size_t capacity, void *answer,
                             size_t *size) {
    const cl_int error =
        real->clGetKernelWorkGroupInfo(kernel, device, question, capacity, answer, size);
    if (error == CL_SUCCESS && answer && question == CL_KERNEL_WORK_GROUP_SIZE &&
        *(size_t *)answer > limit_of("LESSER_GROUP")) {
        *(size_t *)answer = limit_of("LESSER_GROUP");
    }
    return error;
}

static cl_int enqueue_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint rank,
                             const size_t *offset, const size_t *global, const size_t *local,
                             cl_uint wait_count, const cl_event *wait_list, cl_event *event) {
    size_t threads = 1;
    for (cl_uint dimension = 0; local && dimension < rank; dimension++) {
        threads *= local[dimension];
    }
    cl_ulong shared = 0;
    real->clGetKernelWorkGroupInfo(kernel, NULL, CL_KERNEL_LOCAL_MEM_SIZE, sizeof shared, &shared,
                                   NULL);
    if (shared > limit_of("LESSER_SHARED")) {
        return CL_OUT_OF_RESOURCES;
    }
    return threads > limit_of("LESSER_GROUP")
               ? CL_INVALID_WORK_GROUP_SIZE
               : real->clEnqueueNDRangeKernel(queue, kernel, rank, offset, global, local,
                                              wait_count, wait_list, event);
}

static cl_mem create_buffer(cl_context context, cl_mem_flags flags, size_t size, void *host,
                            cl_int *error) {
    if (size > limit_of("LESSER_BUFFER")) {
        *error = CL_INVALID_BUFFER_SIZE;
        return NULL;
    }
    if (bytes_in_use + size > limit_of("LESSER_MEMORY")) {
        *error = getenv("LESSER_FULL") ? -(cl_int)limit_of("LESSER_FULL")
                                       : CL_MEM_OBJECT_ALLOCATION_FAILURE;
        return NULL;
    }
    bytes_in_use += size;
    return real->clCreateBuffer(context, flags, size, host, error);
}

static cl_int release_buffer(cl_mem buffer) {
    size_t size = 0;
    real->clGetMemObjectInfo(buffer, CL_MEM_SIZE, sizeof size, &size, NULL);
    bytes_released += size;
    return real->clReleaseMemObject(buffer);
}

static cl_int finish(cl_command_queue queue) {
    bytes_in_use -= bytes_released;
    bytes_released = 0;
    return real->clFinish(queue);
}

cl_int clGetLayerInfo(cl_layer_info param_name, size_t param_value_size, void *param_value,
                      size_t *param_value_size_ret) {
    const cl_layer_api_version version = CL_LAYER_API_VERSION_100;
    if (param_name != CL_LAYER_API_VERSION || (param_value && param_value_size < sizeof version)) {
        return CL_INVALID_VALUE;
    }
    if (param_value != NULL) {
        memcpy(param_value, &version, sizeof version);
    }
    if (param_value_size_ret != NULL) {
        *param_value_size_ret = sizeof version;
    }
    return CL_SUCCESS;
}

/* The loader sends the calls whose entries are null straight to the driver. */
cl_int clInitLayer(cl_uint num_entries, const cl_icd_dispatch *target_dispatch,
                   cl_uint *num_entries_ret, const cl_icd_dispatch **layer_dispatch_ret) {
    static const cl_icd_dispatch layer = {.clGetDeviceIDs = get_devices,
                                          .clFinish = finish,
                                          .clGetDeviceInfo = get_device_info,
                                          .clCreateProgramWithSource = create_program,
                                          .clGetKernelWorkGroupInfo = get_group_info,
                                          .clEnqueueNDRangeKernel = enqueue_kernel,
                                          .clCreateBuffer = create_buffer,
                                          .clReleaseMemObject = release_buffer};
    const cl_uint known = sizeof layer / sizeof(void *);
    real = target_dispatch;
    *layer_dispatch_ret = &layer;
    *num_entries_ret = num_entries < known ? num_entries : known;
    setenv("LESSER_LOADED", "yes", true);
    return CL_SUCCESS;
}
