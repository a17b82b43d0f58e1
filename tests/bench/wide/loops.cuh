/* The loops of loops.h as natural CUDA: a thread for each element, and the textbook reduction. */
#ifndef STREAMCC_BENCH_LOOPS_CUH
#define STREAMCC_BENCH_LOOPS_CUH

#include "peers/device.cuh"

#define HELPER __host__ __device__ static inline
#define POPCOUNT(bits) __popcll(bits)
#define RSQRT(x) rsqrtf(x)

enum { BLOCK = 256, BLOCK_WIDTH = 32, BLOCK_HEIGHT = BLOCK / BLOCK_WIDTH, FOLD_BLOCKS = 1024 };

/* A box that is too narrow for a warp, or too tall for a grid, is numbered through. */
enum { NARROWEST = 8, MOST_BLOCKS = 65535 };

template <typename Body> __global__ void each(int n, Body body) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        body(i);
}

template <typename Body> __global__ void each(int height, int width, Body body) {
    const int x = blockIdx.x * blockDim.x + threadIdx.x;
    const int y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        body(y, x, blockIdx.z);
}

template <typename Body> __global__ void each_flat(int n, int height, int width, Body body) {
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        body(i / width % height, i % width, i / width / height);
}

/* `domain + body` launches the body. An operator lets it follow a macro with no bracket to close.
 */
struct line {
    int n;

    template <typename Body> void operator+(Body body) const {
        each<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(n, body);
    }
};

struct box {
    int depth, height, width;

    template <typename Body> void operator+(Body body) const {
        const dim3 grid((width + BLOCK_WIDTH - 1) / BLOCK_WIDTH,
                        (height + BLOCK_HEIGHT - 1) / BLOCK_HEIGHT, depth);
        const int n = depth * height * width;
        if (width < NARROWEST || grid.y > MOST_BLOCKS || grid.z > MOST_BLOCKS)
            each_flat<<<(n + BLOCK - 1) / BLOCK, BLOCK>>>(n, height, width, body);
        else
            each<<<grid, dim3(BLOCK_WIDTH, BLOCK_HEIGHT)>>>(height, width, body);
    }
};

#define EACH(i, n) line{n} + [=] __device__(int i)
#define EACH_2D(y, height, x, width) box{1, height, width} + [=] __device__(int y, int x, int)
#define EACH_3D(z, depth, y, height, x, width)                                                     \
    box{depth, height, width} + [=] __device__(int y, int x, int z)

/* An operator goes by the second character of its name: min, max or +. */
template <char op, typename T> HELPER T combine(T a, T b) {
    return op == 'i' ? (b < a ? b : a) : op == 'a' ? (b > a ? b : a) : a + b;
}

template <typename T> struct results { T a, b; };

template <char op_a, char op_b, typename T> HELPER results<T> combine(results<T> p, results<T> q) {
    return {combine<op_a>(p.a, q.a), combine<op_b>(p.b, q.b)};
}

/* Each thread strides over the data, and each block folds its threads in shared memory. */
template <char op_a, char op_b, typename T, typename Body>
__global__ void fold_blocks(int n, results<T> own, results<T> *partials, Body body) {
    __shared__ results<T> shared[BLOCK];
    for (int i = blockIdx.x * BLOCK + threadIdx.x; i < n; i += gridDim.x * BLOCK)
        body(i, own.a, own.b);
    shared[threadIdx.x] = own;
    for (int half = BLOCK / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            shared[threadIdx.x] =
                combine<op_a, op_b>(shared[threadIdx.x], shared[threadIdx.x + half]);
    }
    if (threadIdx.x == 0)
        partials[blockIdx.x] = shared[0];
}

/* The variables start at their operators' identities. The host folds the blocks. */
template <char op_a, char op_b, typename T> struct fold {
    int n;
    T *a, *b;

    template <typename Body> void operator+(Body body) const {
        results<T> blocks[FOLD_BLOCKS], all = {*a, *b};
        static auto *partials = (results<T> *)device_allocate(sizeof blocks);
        fold_blocks<op_a, op_b><<<FOLD_BLOCKS, BLOCK>>>(n, all, partials, body);
        device_copy(blocks, partials, sizeof blocks);
        for (const results<T> &block : blocks)
            all = combine<op_a, op_b>(all, block);
        *b = all.b;
        *a = all.a;
    }
};

#define FOLD(i, n, op, a)                                                                          \
    fold<(#op)[1], (#op)[1], decltype(a)>{n, &a, &a} + [=] __device__(int i, decltype(a) &a,       \
                                                                      decltype(a) &)
#define FOLD_2(i, n, op_a, a, op_b, b)                                                             \
    fold<(#op_a)[1], (#op_b)[1], decltype(a)>{n, &a, &b} + [=] __device__(int i, decltype(a) &a,   \
                                                                          decltype(b) &b)

#endif
