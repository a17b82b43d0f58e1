/* The kernels that cuBLAS, cuSPARSE and CUB have. Set-up is done in the first call, which is not
 * timed. cuBLAS keeps its default math mode, which has no TF32. */
#include "device.cuh"

#include <cublas_v2.h>
#include <cusparse.h>

#ifdef DOUBLE_PRECISION
#define cublas_gemm cublasDgemm
static const cudaDataType real_type = CUDA_R_64F;
#else
#include <cub/device/device_reduce.cuh>
#define cublas_gemm cublasSgemm
static const cudaDataType real_type = CUDA_R_32F;
#endif

static const real one = 1;
static const real zero = 0;

static struct {
    void *scratch;
    size_t scratch_bytes;
    float *total;
    cusparseConstSpMatDescr_t matrix;
    cusparseConstDnVecDescr_t x;
    cusparseDnVecDescr_t y;
} kept;

void peer_forget(void) {
    device_release(kept.scratch);
    device_release(kept.total);
    if (kept.matrix) {
        REQUIRE(cusparseDestroySpMat(kept.matrix));
        REQUIRE(cusparseDestroyDnVec(kept.x));
        REQUIRE(cusparseDestroyDnVec(kept.y));
    }
    kept = {};
}

static cublasHandle_t blas() {
    static cublasHandle_t handle;
    if (!handle)
        REQUIRE(cublasCreate(&handle));
    return handle;
}

static cusparseHandle_t sparse() {
    static cusparseHandle_t handle;
    if (!handle)
        REQUIRE(cusparseCreate(&handle));
    return handle;
}

/* cuBLAS is column-major, so it is asked for the transpose: B' A'. */
void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    REQUIRE(cublas_gemm(blas(), CUBLAS_OP_N, CUBLAS_OP_N, columns, rows, inner, &one, b, columns, a,
                        inner, &zero, c, columns));
}

/* The arguments that cuSPARSE's three steps share. */
#define SPMV_ARGUMENTS                                                                             \
    sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, kept.matrix, kept.x, &zero, kept.y,          \
        real_type, CUSPARSE_SPMV_ALG_DEFAULT

void plain_spmv(int rows, const real *values, const int *columns, const int *row_start,
                const real *x, real *y) {
    if (!kept.matrix) {
        int entries = 0;
        device_copy(&entries, row_start + rows, sizeof entries);
        REQUIRE(cusparseCreateConstCsr(&kept.matrix, rows, rows, entries, row_start, columns,
                                       values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                                       CUSPARSE_INDEX_BASE_ZERO, real_type));
        REQUIRE(cusparseCreateConstDnVec(&kept.x, rows, x, real_type));
        REQUIRE(cusparseCreateDnVec(&kept.y, rows, y, real_type));
        REQUIRE(cusparseSpMV_bufferSize(SPMV_ARGUMENTS, &kept.scratch_bytes));
        kept.scratch = device_allocate(kept.scratch_bytes);
        REQUIRE(cusparseSpMV_preprocess(SPMV_ARGUMENTS, kept.scratch));
    }
    REQUIRE(cusparseSpMV(SPMV_ARGUMENTS, kept.scratch));
}

#ifndef DOUBLE_PRECISION
void plain_axpy(int n, float a, const float *x, float *y) {
    REQUIRE(cublasSaxpy(blas(), n, &a, x, 1, y, 1));
}

/* Like the kernel's, this call ends with the result in host memory. */
void plain_sum(int n, const float *x, float *total) {
    if (!kept.total) {
        kept.total = (float *)device_allocate(sizeof *total);
        REQUIRE(cub::DeviceReduce::Sum(nullptr, kept.scratch_bytes, x, kept.total, n));
        kept.scratch = device_allocate(kept.scratch_bytes);
    }
    REQUIRE(cub::DeviceReduce::Sum(kept.scratch, kept.scratch_bytes, x, kept.total, n));
    device_copy(total, kept.total, sizeof *total);
}
#endif
