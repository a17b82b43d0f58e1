/* The natural kernels in CUDA: one thread for each element, and no shared memory. */
#include "device.cuh"

enum { BLOCK = 256, BLOCK_WIDTH = 32, BLOCK_HEIGHT = BLOCK / BLOCK_WIDTH };

static unsigned blocks(int count, int per_block) {
    return (unsigned)((count + per_block - 1) / per_block);
}

template <typename Kernel, typename... Arguments>
static void launch(Kernel kernel, int count, Arguments... arguments) {
    kernel<<<blocks(count, BLOCK), BLOCK>>>(count, arguments...);
}

template <typename Kernel, typename... Arguments>
static void launch_2d(Kernel kernel, int width, int height, Arguments... arguments) {
    const dim3 grid(blocks(width, BLOCK_WIDTH), blocks(height, BLOCK_HEIGHT));
    kernel<<<grid, dim3(BLOCK_WIDTH, BLOCK_HEIGHT)>>>(width, height, arguments...);
}

__device__ static int thread_x() {
    return (int)(blockIdx.x * blockDim.x + threadIdx.x);
}

__device__ static int thread_y() {
    return (int)(blockIdx.y * blockDim.y + threadIdx.y);
}

__global__ static void saxpy(int n, float a, const float *x, const float *y, float *r) {
    const int i = thread_x();
    if (i < n)
        r[i] = a * x[i] + y[i];
}

void plain_axpy(int n, float a, const float *x, float *y) {
    launch(saxpy, n, a, x, y, y);
}

void plain_saxpy(int n, float a, const float *x, const float *y, float *r) {
    launch(saxpy, n, a, x, y, r);
}

void plain_small_saxpy(int n, float a, const float *x, const float *y, float *r) {
    launch(saxpy, n, a, x, y, r);
}

/* A grid has at most 65,535 rows of blocks, so the points go along x. */
__global__ static void potential(int functions, const float *alpha, const float *x, const float *y,
                                 const float *z, float *basis) {
    const int p = (int)blockIdx.x;
    const int b = (int)(blockIdx.y * blockDim.x + threadIdx.x);
    if (b < functions)
        basis[p * functions + b] = expf(alpha[b] * (x[p] * x[p] + y[p] * y[p] + z[p] * z[p]));
}

void plain_potential(int points, int functions, const float *alpha, const float *x, const float *y,
                     const float *z, float *basis) {
    const dim3 grid((unsigned)points, blocks(functions, BLOCK));
    potential<<<grid, BLOCK>>>(functions, alpha, x, y, z, basis);
}

__device__ static float normal_cdf(float d) {
    const float k = 1 / (1 + 0.2316419F * fabsf(d));
    const float series =
        k * (0.31938153F +
             k * (-0.356563782F + k * (1.781477937F + k * (-1.821255978F + k * 1.330274429F))));
    const float tail = 0.3989422804F * expf(-0.5F * d * d) * series;
    return d > 0 ? 1 - tail : tail;
}

__global__ static void black_scholes(int n, float rate, float volatility, const float *spot,
                                     const float *strike, const float *years, float *call,
                                     float *put) {
    const int i = thread_x();
    if (i >= n)
        return;
    const float price = spot[i];
    const float spread = volatility * sqrtf(years[i]);
    const float drift = rate + 0.5F * volatility * volatility;
    const float d1 = (logf(price / strike[i]) + drift * years[i]) / spread;
    const float n1 = normal_cdf(d1);
    const float n2 = normal_cdf(d1 - spread);
    const float discounted = strike[i] * expf(-rate * years[i]);
    call[i] = price * n1 - discounted * n2;
    put[i] = discounted * (1 - n2) - price * (1 - n1);
}

void plain_black_scholes(int n, float rate, float volatility, const float *spot,
                         const float *strike, const float *years, float *call, float *put) {
    launch(black_scholes, n, rate, volatility, spot, strike, years, call, put);
}

__device__ static float next_uniform(uint32_t &state) {
    state = state * 1664525U + 1013904223U;
    return (float)(state >> 8) / 16777216.0F;
}

__global__ static void metropolis(int walkers, int warm_up, int steps, const uint32_t *seeds,
                                  float *means) {
    const int walker = thread_x();
    if (walker >= walkers)
        return;
    uint32_t state = seeds[walker];
    float x = 0;
    float sum = 0;
    for (int i = -warm_up; i < steps; i++) {
        const float proposal = 23 * next_uniform(state);
        if (next_uniform(state) < expf(x - proposal))
            x = proposal;
        if (i >= 0)
            sum += x;
    }
    means[walker] = sum / (float)steps;
}

void plain_metropolis(int walkers, int warm_up, int steps, const uint32_t *seeds, float *means) {
    launch(metropolis, walkers, warm_up, steps, seeds, means);
}

__global__ static void walk(int walkers, int steps, const uint32_t *seeds, float *squares) {
    const int walker = thread_x();
    if (walker >= walkers)
        return;
    uint32_t state = seeds[walker];
    float x = 0;
    float sum = 0;
    for (int i = 0; i < steps; i++) {
        const float y = x + (2 * next_uniform(state) - 1);
        if (next_uniform(state) < expf(x * x - y * y))
            x = y;
        sum += x * x;
    }
    squares[walker] = sum / (float)steps;
}

void plain_walk(int walkers, int steps, const uint32_t *seeds, float *squares) {
    launch(walk, walkers, steps, seeds, squares);
}

__global__ static void mandelbrot(int width, int height, float left, float top, float pixel,
                                  int limit, int *counts) {
    const int column = thread_x();
    const int row = thread_y();
    if (column >= width || row >= height)
        return;
    const float cx = left + pixel * (float)column;
    const float cy = top - pixel * (float)row;
    float x = 0;
    float y = 0;
    int count = 0;
    while (count < limit && x * x + y * y <= 4) {
        const float next_x = x * x - y * y + cx;
        y = 2 * x * y + cy;
        x = next_x;
        count++;
    }
    counts[row * width + column] = count;
}

void plain_mandelbrot(int width, int height, float left, float top, float pixel, int limit,
                      int *counts) {
    launch_2d(mandelbrot, width, height, left, top, pixel, limit, counts);
}

__global__ static void mxm(int columns, int rows, int inner, const real *a, const real *b,
                           real *c) {
    const int j = thread_x();
    const int i = thread_y();
    if (j >= columns || i >= rows)
        return;
    real sum = 0;
    for (int k = 0; k < inner; k++)
        sum += a[i * inner + k] * b[k * columns + j];
    c[i * columns + j] = sum;
}

void plain_mxm(int rows, int inner, int columns, const real *a, const real *b, real *c) {
    launch_2d(mxm, columns, rows, inner, a, b, c);
}

__global__ static void spmv(int rows, const real *values, const int *columns, const int *row_start,
                            const real *x, real *y) {
    const int row = thread_x();
    if (row >= rows)
        return;
    real sum = 0;
    for (int k = row_start[row]; k < row_start[row + 1]; k++)
        sum += values[k] * x[columns[k]];
    y[row] = sum;
}

void plain_spmv(int rows, const real *values, const int *columns, const int *row_start,
                const real *x, real *y) {
    launch(spmv, rows, values, columns, row_start, x, y);
}

__global__ static void convolve(int width, int height, const float *image, const float *weights,
                                float *result) {
    const int x = thread_x();
    const int y = thread_y();
    if (x >= width || y >= height)
        return;
    float sum = 0;
    for (int dy = -2; dy <= 2; dy++)
        for (int dx = -2; dx <= 2; dx++)
            sum += weights[(dy + 2) * 5 + dx + 2] *
                   image[min(max(y + dy, 0), height - 1) * width + min(max(x + dx, 0), width - 1)];
    result[y * width + x] = sum;
}

void plain_convolve(int width, int height, const float *image, const float *weights,
                    float *result) {
    launch_2d(convolve, width, height, image, weights, result);
}

__global__ static void gravity(int n, float softening, const float4 *bodies,
                               float3 *accelerations) {
    const int i = thread_x();
    if (i >= n)
        return;
    const float4 body = bodies[i];
    float3 sum = {0, 0, 0};
    for (int j = 0; j < n; j++) {
        const float4 other = bodies[j];
        const float3 d = {other.x - body.x, other.y - body.y, other.z - body.z};
        const float inverse = rsqrtf(d.x * d.x + d.y * d.y + d.z * d.z + softening);
        const float pull = other.w * inverse * inverse * inverse;
        sum.x += d.x * pull;
        sum.y += d.y * pull;
        sum.z += d.z * pull;
    }
    accelerations[i] = sum;
}

void plain_gravity(int n, float softening, const sk_float4 *bodies, sk_float3 *accelerations) {
    launch(gravity, n, softening, (const float4 *)bodies, (float3 *)accelerations);
}

#ifdef DOUBLE_PRECISION
typedef double2 pair;
#else
typedef float2 pair;
#endif

__global__ static void butterflies(int count, int stride, const pair *twiddles, const pair *from,
                                   pair *to) {
    const int j = thread_x();
    if (j >= count)
        return;
    const int k = j & ~(stride - 1);
    const pair w = twiddles[k];
    const pair even = from[j + k];
    const pair other = from[j + k + stride];
    const pair odd = {other.x * w.x - other.y * w.y, other.x * w.y + other.y * w.x};
    to[j] = {even.x + odd.x, even.y + odd.y};
    to[j + count] = {even.x - odd.x, even.y - odd.y};
}

void plain_fft_pass(int n, int stride, const real2 *twiddles, const real2 *from, real2 *to) {
    launch(butterflies, n / 2, stride, (const pair *)twiddles, (const pair *)from, (pair *)to);
}

/* A thread for each box, whatever its shape. */
__global__ static void box_sums(int count, int columns, int height, int width, const float *x,
                                float *totals) {
    const int box = thread_x();
    if (box >= count)
        return;
    const int across = columns / width;
    const float *corner = x + box / across * height * columns + box % across * width;
    float sum = 0;
    for (int i = 0; i < height; i++)
        for (int j = 0; j < width; j++)
            sum += corner[i * columns + j];
    totals[box] = sum;
}

void plain_box_sums(int rows, int columns, int side, const float *x, float *totals) {
    launch(box_sums, rows / side * (columns / side), columns, side, side, x, totals);
}

__global__ static void row_statistics(int rows, int columns, const float *x, float *sums,
                                      float *squares, float *largest) {
    const int row = thread_x();
    if (row >= rows)
        return;
    float sum = 0, square = 0, most = -INFINITY;
    for (int j = 0; j < columns; j++) {
        const float value = x[row * columns + j];
        sum += value;
        square += value * value;
        most = fmaxf(most, value);
    }
    sums[row] = sum;
    squares[row] = square;
    largest[row] = most;
}

void plain_row_statistics(int rows, int columns, const float *x, float *sums, float *squares,
                          float *largest) {
    launch(row_statistics, rows, columns, x, sums, squares, largest);
}

/* A task's elements lie along x, and the tasks along y. With no table, all have the largest k. */
__global__ static void products(int largest, const sk_int3 *tasks, const real *a, const real *b,
                                real *c) {
    const int z = (int)blockIdx.y;
    const int k = tasks ? tasks[z].x : largest;
    const int start = tasks ? tasks[z].y : z * k * k * k;
    const int small_start = tasks ? tasks[z].z : z * k * k;
    const int element = thread_x();
    if (element >= k * k * k)
        return;
    real sum = 0;
    for (int i = 0; i < k; i++)
        sum += a[start + i * k * k + element / k] * b[small_start + i * k + element % k];
    c[start + element] = sum;
}

void plain_mixed_atb(int count, int largest, const sk_int3 *tasks, const real *a, const real *b,
                     real *c) {
    const dim3 grid(blocks(largest * largest * largest, BLOCK), (unsigned)count);
    products<<<grid, BLOCK>>>(largest, tasks, a, b, c);
}

void plain_batched_atb(int count, int k, const real *a, const real *b, real *c) {
    plain_mixed_atb(count, k, nullptr, a, b, c);
}
