/* Passes data between kernels, cuFFT and cuBLAS with no copy, all on one CUDA stream. */
#include "sample.h"
#include "spectrum.sk.h"

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cufft.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { COUNT = 1 << 22, CYCLES = 12345 };

/* CUDA and its libraries all give 0 for success. */
#define REQUIRE(call) require((int)(call), #call)

static void require(int error, const char *call) {
    if (error != 0) {
        fprintf(stderr, "%s gave error %d\n", call, error);
        exit(EXIT_FAILURE);
    }
}

/* Finds the strongest bin of a tone, and the power in all bins. */
static void analyse(cufftHandle plan, cublasHandle_t blas, int *peak, float *total) {
    void *spectrum = NULL;
    REQUIRE(cudaMalloc(&spectrum, COUNT * sizeof(cufftComplex)));
    sk_stream *wave = sk_stream_new(SK_FLOAT2, sk_shape1(COUNT));
    sk_stream *bins = sk_stream_wrap_device(SK_FLOAT2, sk_shape1(COUNT), spectrum);
    sk_stream *powers = sk_stream_new(SK_FLOAT, sk_shape1(COUNT));

    sample_require(windowed_tone(CYCLES, wave));
    REQUIRE(cufftExecC2C(plan, sk_stream_device_ptr(wave), spectrum, CUFFT_FORWARD));
    sample_require(power(bins, powers));
    REQUIRE(cublasIsamax(blas, COUNT, sk_stream_device_ptr(powers), 1, peak));
    REQUIRE(cublasSasum(blas, COUNT, sk_stream_device_ptr(powers), 1, total));
    --*peak; /* cuBLAS counts from 1 */

    sample_require(sk_stream_free(wave));
    sample_require(sk_stream_free(bins));
    sample_require(sk_stream_free(powers));
    REQUIRE(cudaFree(spectrum));
}

int main(void) {
    if (sk_use_target("cuda") != SK_OK) {
        printf("skipped: %s\n", sk_last_error());
        return 77;
    }
    cudaStream_t queue = NULL;
    cufftHandle plan = 0;
    cublasHandle_t blas = NULL;
    REQUIRE(cudaStreamCreateWithFlags(&queue, cudaStreamNonBlocking));
    REQUIRE(cufftPlan1d(&plan, COUNT, CUFFT_C2C, 1));
    REQUIRE(cublasCreate(&blas));
    REQUIRE(cufftSetStream(plan, queue));
    REQUIRE(cublasSetStream(blas, queue));
    sample_require(sk_use_cuda_stream(queue));

    int peak = 0;
    float total = 0;
    analyse(plan, blas, &peak, &total);

    sample_require(sk_use_cuda_stream(NULL));
    REQUIRE(cublasDestroy(blas));
    REQUIRE(cufftDestroy(plan));
    REQUIRE(cudaStreamDestroy(queue));

    /* By Parseval's theorem, since the mean square of a Hann window is 3/8. */
    const double share = total / ((double)COUNT * COUNT);
    const bool right = peak == CYCLES && fabs(share - 0.375) < 1e-4;
    printf("peak in bin %d, mean power %.5f   %s\n", peak, share, right ? "ok" : "WRONG");
    return right ? EXIT_SUCCESS : EXIT_FAILURE;
}
