/* Compiles a module's CUDA source with NVRTC. */
#ifndef STREAMRT_CUDA_COMPILE_H
#define STREAMRT_CUDA_COMPILE_H

#include "cuda/api.h"
#include "drivers/backend.h"

typedef struct cuda_compiler {
    cuda_compiler_api api;
    int driver_version; /* 12040 for CUDA 12.4 */
    int architecture;   /* 90 for sm_90 */
    bool is_exact; /* else it is an older one than the device's, and the driver translates PTX */
} cuda_compiler;

/* Finds an NVRTC that the driver can load code from, and that knows the device or an older one. */
sk_status cuda_compiler_open(cuda_compiler *compiler, int driver_version, int architecture);

/* Writes the versions and the options that decide what a source compiles to. */
void cuda_describe_compiler(const cuda_compiler *compiler, char *text, size_t capacity);

/* The caller releases the image, also after a failure. */
sk_status cuda_compile(const cuda_compiler *compiler, const device_source *source,
                       memory_block *image);

#endif
