/* The runtime declares the drivers' functions and constants itself. This file compiles only if they
 * agree with the makers' headers: CUDA's with WITH_CUDA defined, and else OpenCL's. */
#include <type_traits>

#ifdef WITH_CUDA
#include "cuda/api.h"

#include <cuda.h>
#include <nvrtc.h>
#else
#include "opencl/api.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl_ext.h>
#endif

/* Two types agree if they are as large, and so is what they point to, where the runtime says that.
 */
template <typename Ours, typename Theirs> constexpr bool agree() {
    using target = std::remove_pointer_t<Ours>;
    if constexpr (std::is_pointer_v<Ours> && !std::is_void_v<target>)
        return std::is_pointer_v<Theirs> && agree<target, std::remove_pointer_t<Theirs>>();
    else
        return sizeof(Ours) == sizeof(Theirs);
}

template <typename Ours, typename Theirs> constexpr bool calls_agree = false;

template <typename Result, typename... Ours, typename Other, typename... Theirs>
constexpr bool calls_agree<Result(Ours...), Other(Theirs...)> = agree<Result, Other>() &&
                                                                (agree<Ours, Theirs>() && ...);

#define CHECK_FUNCTION(table, result, name, parameters)                                            \
    static_assert(calls_agree<result parameters, decltype(name)>, #name);
#define CHECK_CONSTANT(ours, theirs) static_assert((long)(ours) == (long)(theirs), #ours)

#ifdef WITH_CUDA
CUDA_DRIVER_FUNCTIONS(CHECK_FUNCTION, none)
CUDA_COMPILER_FUNCTIONS(CHECK_FUNCTION, none)
CHECK_CONSTANT(CUDA_OUT_OF_MEMORY, CUDA_ERROR_OUT_OF_MEMORY);
CHECK_CONSTANT(CUDA_UNSUPPORTED_PTX_VERSION, CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
CHECK_CONSTANT(CUDA_DEVICE_MAX_BLOCK_X, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
CHECK_CONSTANT(CUDA_DEVICE_MAX_BLOCK_Y, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y);
CHECK_CONSTANT(CUDA_DEVICE_MULTIPROCESSORS, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT);
CHECK_CONSTANT(CUDA_DEVICE_UNIFIED_ADDRESSING, CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING);
CHECK_CONSTANT(CUDA_DEVICE_CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
CHECK_CONSTANT(CUDA_DEVICE_CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
CHECK_CONSTANT(CUDA_FUNCTION_MAX_THREADS, CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
CHECK_CONSTANT(CUDA_POINTER_DEVICE_POINTER, CU_POINTER_ATTRIBUTE_DEVICE_POINTER);
CHECK_CONSTANT(CUDA_EVENT_DISABLE_TIMING, CU_EVENT_DISABLE_TIMING);
CHECK_CONSTANT(CUDA_STREAM_NON_BLOCKING, CU_STREAM_NON_BLOCKING);
#else
#define CHECK(name) CHECK_CONSTANT(OPENCL_##name, CL_##name)

OPENCL_FUNCTIONS(CHECK_FUNCTION, none)
CHECK(MEM_OBJECT_ALLOCATION_FAILURE);
CHECK(OUT_OF_RESOURCES);
CHECK(OUT_OF_HOST_MEMORY);
CHECK(INVALID_BUFFER_SIZE);
CHECK(DEVICE_TYPE_CPU);
CHECK(DEVICE_TYPE_GPU);
CHECK(DEVICE_TYPE_ACCELERATOR);
CHECK(FP_DENORM);
CHECK(FP_INF_NAN);
CHECK(FP_ROUND_TO_NEAREST);
CHECK(FP_CORRECTLY_ROUNDED_DIVIDE_SQRT);
CHECK(MEM_READ_WRITE);
CHECK(MEM_ALLOC_HOST_PTR);
CHECK(MAP_READ);
CHECK(MAP_WRITE);
CHECK(MIGRATE_MEM_OBJECT_CONTENT_UNDEFINED);
CHECK(PLATFORM_VERSION);
CHECK(DEVICE_MAX_COMPUTE_UNITS);
CHECK(DEVICE_MAX_WORK_ITEM_SIZES);
CHECK(DEVICE_SINGLE_FP_CONFIG);
CHECK(DEVICE_GLOBAL_MEM_SIZE);
CHECK(DEVICE_COMPILER_AVAILABLE);
CHECK(DEVICE_NAME);
CHECK(DRIVER_VERSION);
CHECK(DEVICE_EXTENSIONS);
CHECK(DEVICE_VERSION);
CHECK(DEVICE_DOUBLE_FP_CONFIG);
CHECK(CONTEXT_PLATFORM);
CHECK(PROGRAM_BINARY_SIZES);
CHECK(PROGRAM_BINARIES);
CHECK(PROGRAM_BUILD_LOG);
CHECK(KERNEL_WORK_GROUP_SIZE);
CHECK(DEVICE_COMPUTE_CAPABILITY_MAJOR_NV);
#endif
