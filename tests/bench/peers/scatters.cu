/* Scatters in CUDA, with one thread for each element and atomics in global memory. */
#include "scatters.h"

enum { GROUP = 256 };

template <typename Body> static __global__ void for_each(int n, Body body) {
    const int i = blockIdx.x * GROUP + threadIdx.x;
    if (i < n)
        body(i);
}

template <typename Body> static void launch(int n, Body body) {
    for_each<<<(n + GROUP - 1) / GROUP, GROUP>>>(n, body);
}

void plain_histogram(int n, int count, const float *x, uint32_t *bins) {
    launch(n, [=] __device__(int i) { atomicAdd(&bins[(int)(x[i] * count)], 1); });
}

void plain_byte_histogram(int n, const uint8_t *x, uint32_t *bins) {
    launch(n, [=] __device__(int i) { atomicAdd(&bins[x[i]], 1); });
}

void plain_weighted_histogram(int n, int side, const sk_float2 *at, const float *weight,
                              float *bins) {
    launch(n, [=] __device__(int i) {
        atomicAdd(&bins[(int)(at[i].y * side) * side + (int)(at[i].x * side)], weight[i]);
    });
}

void plain_interleave(int n, const float *planes, float *mixed) {
    launch(n, [=] __device__(int i) {
        for (int k = 0; k < 16; k++)
            mixed[16 * i + k] = 2 * planes[k * n + i];
    });
}

void plain_scatter_transpose(int side, const float *a, float *turned) {
    launch(side * side, [=] __device__(int i) { turned[i % side * side + i / side] = a[i]; });
}

void plain_permute(int n, const int *to, const float *a, float *moved) {
    launch(n, [=] __device__(int i) { moved[to[i]] = a[i]; });
}
