/* axpy in CUDA, with one thread for each element. */
#include "natural.h"

static __global__ void axpy(int count, float a, const float *x, const float *y, float *r) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        r[i] = a * x[i] + y[i];
}

void natural_axpy(int count, float a, const float *x, const float *y, float *r) {
    axpy<<<(count + 255) / 256, 256>>>(count, a, x, y, r);
}
