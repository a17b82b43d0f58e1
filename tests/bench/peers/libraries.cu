/* The kernels that cuBLAS, cuFFT, cuSPARSE and CUB have. Set-up is done in the first call, which is
 * not timed. cuBLAS keeps its default math mode, which has no TF32. */
#include "device.cuh"

#include <cublas_v2.h>
#include <cufft.h>
#include <cusparse.h>
#include <vector>

#ifdef DOUBLE_PRECISION
#define cublas_gemm cublasDgemm
#define cublas_gemm_batch cublasDgemmStridedBatched
#define cublas_gemm_list cublasDgemmBatched
#define cufft_execute cufftExecZ2Z
typedef cufftDoubleComplex complex_number;
static const cufftType complex_type = CUFFT_Z2Z;
static const cudaDataType real_type = CUDA_R_64F;
#else
#include <cub/device/device_reduce.cuh>
#include <cub/device/device_segmented_reduce.cuh>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>
#define cublas_gemm cublasSgemm
#define cublas_gemm_batch cublasSgemmStridedBatched
#define cublas_gemm_list cublasSgemmBatched
#define cufft_execute cufftExecC2C
typedef cufftComplex complex_number;
static const cufftType complex_type = CUFFT_C2C;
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
    bool has_plan;
    cufftHandle plan;
    std::vector<int> group_sizes; /* by k */
} kept;

void peer_forget(void) {
    device_release(kept.scratch);
    device_release(kept.total);
    if (kept.matrix) {
        REQUIRE(cusparseDestroySpMat(kept.matrix));
        REQUIRE(cusparseDestroyDnVec(kept.x));
        REQUIRE(cusparseDestroyDnVec(kept.y));
    }
    if (kept.has_plan)
        REQUIRE(cufftDestroy(kept.plan));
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

void plain_batched_atb(int count, int k, const real *a, const real *b, real *c) {
    REQUIRE(cublas_gemm_batch(blas(), CUBLAS_OP_N, CUBLAS_OP_T, k, k * k, k, &one, b, k, k * k, a,
                              k * k, k * k * k, &zero, c, k, k * k * k, count));
}

/* Sorts the tasks by k, and keeps the addresses of all their a, then b, then c. */
static void sort_tasks(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                       const real *c) {
    std::vector<sk_int3> all(count);
    std::vector<const real *> addresses(3 * count);
    device_copy(all.data(), tasks, count * sizeof *tasks);
    kept.group_sizes.resize(largest + 1);
    for (int k = 0, next = 0; k <= largest; k++) {
        for (const sk_int3 &task : all) {
            if (task.x != k)
                continue;
            addresses[next] = a + task.y;
            addresses[count + next] = b + task.z;
            addresses[2 * count + next++] = c + task.y;
            kept.group_sizes[k]++;
        }
    }
    kept.scratch = device_allocate(addresses.size() * sizeof a);
    device_copy(kept.scratch, addresses.data(), addresses.size() * sizeof a);
}

/* One batch for each k. */
void plain_mixed_atb(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                     real *c) {
    if (!kept.scratch)
        sort_tasks(count, largest, tasks, a, b, c);
    real **first = (real **)kept.scratch;
    for (int k = 0; k <= largest; first += kept.group_sizes[k++])
        if (kept.group_sizes[k])
            REQUIRE(cublas_gemm_list(blas(), CUBLAS_OP_N, CUBLAS_OP_T, k, k * k, k, &one,
                                     first + count, k, first, k * k, &zero, first + 2 * count, k,
                                     kept.group_sizes[k]));
}

void library_fft(int n, real2 *signal, real2 *spectrum) {
    if (!kept.has_plan)
        REQUIRE(cufftPlan1d(&kept.plan, n, complex_type, 1));
    kept.has_plan = true;
    REQUIRE(cufft_execute(kept.plan, (complex_number *)signal, (complex_number *)spectrum,
                          CUFFT_FORWARD));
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

struct row_start {
    int columns;

    __host__ __device__ int operator()(int row) const {
        return row * columns;
    }
};

void plain_row_sums(int rows, int columns, const float *x, float *totals) {
    const auto starts =
        thrust::make_transform_iterator(thrust::counting_iterator<int>(0), row_start{columns});
    const auto run = [&] {
        REQUIRE(cub::DeviceSegmentedReduce::Sum(kept.scratch, kept.scratch_bytes, x, totals, rows,
                                                starts, starts + 1));
    };
    if (!kept.scratch) {
        run();
        kept.scratch = device_allocate(kept.scratch_bytes);
    }
    run();
}

/* CUB has no sum of columns that reads along the rows, so this is cuBLAS's product with ones. */
void plain_column_sums(int rows, int columns, const float *x, float *totals) {
    if (!kept.scratch) {
        const std::vector<float> ones(rows, 1);
        kept.scratch = device_allocate(rows * sizeof *x);
        device_copy(kept.scratch, ones.data(), rows * sizeof *x);
    }
    REQUIRE(cublasSgemv(blas(), CUBLAS_OP_N, columns, rows, &one, x, columns, (float *)kept.scratch,
                        1, &zero, totals, 1));
}
#endif
