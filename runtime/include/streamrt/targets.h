/* The one list of targets, for the compiler and the runtime. Programs do not include this file.
 *
 * Each row is X(ID, name, 32-bit lanes in a register, what it runs on). An architecture's targets
 * go from the least capable up. A change here needs a new SK_MODULE_ABI. */
#ifndef STREAMRT_TARGETS_H
#define STREAMRT_TARGETS_H

#define SK_X86_TARGETS(X)                                                                          \
    X(SSE, sse, 4, "the CPU, with SSE2")                                                           \
    X(AVX2, avx2, 8, "the CPU, with AVX2 and FMA")                                                 \
    X(AVX512, avx512, 16, "the CPU, with AVX-512")

#define SK_ARM_TARGETS(X) X(NEON, neon, 4, "the CPU, with NEON")

/* The SPU's code is as a CPU's, but each variant hands its box to an SPE: see spu/host.h. */
#define SK_TARGETS(X)                                                                              \
    X(SCALAR, scalar, 1, "the CPU, one element at a time")                                         \
    SK_X86_TARGETS(X)                                                                              \
    SK_ARM_TARGETS(X)                                                                              \
    X(SPU, spu, 4, "the SPEs of a Cell")                                                           \
    X(OPENCL, opencl, 1, "an OpenCL device")                                                       \
    X(CUDA, cuda, 1, "a CUDA device")

/* The vector targets of the machine that this is compiled for. */
#if defined(__x86_64__)
#define SK_NATIVE_TARGETS SK_X86_TARGETS
#elif defined(__aarch64__)
#define SK_NATIVE_TARGETS SK_ARM_TARGETS
#else
#define SK_NATIVE_TARGETS(X)
#endif

#endif
