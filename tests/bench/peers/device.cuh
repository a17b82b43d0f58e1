/* Device memory for the peers in CUDA. Each of their modules includes this once. */
#ifndef STREAMCC_BENCH_DEVICE_CUH
#define STREAMCC_BENCH_DEVICE_CUH

#include "peers.h"

#include <cstdio>
#include <cstdlib>
#include <cuda_runtime.h>

/* Every CUDA library reports success as zero. */
#define REQUIRE(call) require((int)(call), #call)

static void require(int status, const char *call) {
    if (status == 0)
        return;
    fprintf(stderr, "bench: %s failed with status %d\n", call, status);
    exit(EXIT_FAILURE);
}

static const char *device_why_missing() {
    int count = 0;
    const cudaError_t status = cudaGetDeviceCount(&count);
    return status == cudaSuccess ? nullptr : cudaGetErrorString(status);
}

static void *device_allocate(size_t bytes) {
    void *address = nullptr;
    REQUIRE(cudaMalloc(&address, bytes));
    return address;
}

static void device_release(void *address) {
    REQUIRE(cudaFree(address));
}

static void device_copy(void *to, const void *from, size_t bytes) {
    REQUIRE(cudaMemcpy(to, from, bytes, cudaMemcpyDefault));
}

static void device_wait() {
    REQUIRE(cudaGetLastError());
    REQUIRE(cudaDeviceSynchronize());
}

const device_memory peer_device = {device_why_missing, device_allocate, device_release, device_copy,
                                   device_wait};

#define QUOTED(text) #text
#define VERSION(major, minor) "CUDA " QUOTED(major) "." QUOTED(minor)

const char *peer_version(void) {
    return VERSION(__CUDACC_VER_MAJOR__, __CUDACC_VER_MINOR__);
}

#endif
