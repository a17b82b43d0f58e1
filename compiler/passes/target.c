/* The table of targets. */
#include "passes/target.h"

#include <stddef.h>

/* The CUDA C++ Programming Guide bounds each of these by 3 ulp or less, in CUDA 11 too. It counts
 * from the rounded result, so its 4 could be 4.5. */
static const char *const cuda_math[] = {
    "exp_f32",  "exp_f64",  "exp2_f32",  "exp2_f64",  "expm1_f32", "expm1_f64", "log_f32",
    "log_f64",  "log2_f32", "log2_f64",  "log10_f32", "log10_f64", "log1p_f32", "log1p_f64",
    "sin_f32",  "sin_f64",  "cos_f32",   "cos_f64",   "tan_f64",   "asin_f64",  "acos_f32",
    "acos_f64", "atan_f32", "atan_f64",  "atan2_f32", "atan2_f64", "sinh_f32",  "sinh_f64",
    "cosh_f32", "cosh_f64", "tanh_f32",  "tanh_f64",  "erf_f32",   "erf_f64",   "pow_f64",
    "cbrt_f32", "cbrt_f64", "hypot_f32", "hypot_f64", "rsqrt_f32", "rsqrt_f64", "fmod_f32",
    "fmod_f64", NULL};

/* Those that GPUs have hardware for, and that OpenCL's full profile bounds by 3 ulp or less. Its
 * other functions gain little, and PoCL's exp of a double overflows too early. */
static const char *const opencl_math[] = {"exp_f32",   "exp2_f32",  "log_f32", "log2_f32",
                                          "rsqrt_f32", "rsqrt_f64", NULL};

/* What each row of streamrt/targets.h can do. */
#define X86 .architecture = "__x86_64__", .streams = true
#define CAN_SCALAR .registers = 16
#define CAN_SSE X86, .registers = 16
#define CAN_AVX2 X86, .registers = 16, .fma = true
#define CAN_AVX512 X86, .registers = 32, .fma = true
#define CAN_NEON .architecture = "__aarch64__", .registers = 32, .fma = true, .loads_apart = true
#define CAN_SPU .registers = 128, .fma = true, .big_endian = true
#define DEVICE .device = true, .registers = 64, .fma = true
#define CAN_OPENCL DEVICE, .shared_bytes = 32 << 10, .native_math = opencl_math
#define CAN_CUDA DEVICE, .shared_bytes = 48 << 10, .native_math = cuda_math

#define ROW(id, word, lane_count, about) {.name = #word, .lanes = (lane_count), CAN_##id},
const target targets[TARGET_COUNT] = {SK_TARGETS(ROW)};
