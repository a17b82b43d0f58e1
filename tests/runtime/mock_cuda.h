/* A libcuda and a libnvrtc that need no GPU. A program that links them finds them again when the
 * runtime loads these libraries, and steers and watches them through `mock`.
 *
 * The devices are older than any real NVRTC knows. They know one kernel, which adds 1 to each int
 * of a row, and takes the row's address and the first and last bound of its box. */
#ifndef TESTS_RUNTIME_MOCK_CUDA_H
#define TESTS_RUNTIME_MOCK_CUDA_H

#include <stdbool.h>
#include <stddef.h>

#define MOCK_DEVICE_COUNT 2

/* What a CUstream points at. */
typedef struct mock_stream {
    int device;
    int launch_count;
    int wait_count; /* for events */
} mock_stream;

typedef struct mock_state {
    int driver_version;
    int compiler_minor;
    int architecture;
    int compiler_architecture;
    size_t memory_size;
    /* This function gives `error`, once it has been called `successes` more times. */
    const char *failing;
    int error;
    int successes;

    size_t bytes_in_use;
    int allocation_count;
    int compile_count;
    char source[128];  /* the start of the latest */
    int latest_device; /* to run a kernel */
    int context_count;
} mock_state;

extern mock_state mock;

/* Memory on the first device, as other CUDA code would have. */
int *mock_allocate(size_t size);

#endif
