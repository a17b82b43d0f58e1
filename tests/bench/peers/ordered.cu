/* CUB's reductions, scans and selection. */
#include "ordered.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>

/* Calls for the size of the scratch and then for the work. The scratch only grows, in the first
 * call of a row, which is not timed. */
template <typename Call> static void with_scratch(Call call) {
    static void *scratch;
    static size_t held;
    size_t bytes = 0;
    call(nullptr, bytes);
    if (bytes > held) {
        cudaFree(scratch);
        cudaMalloc(&scratch, held = bytes);
    }
    call(scratch, bytes);
}

/* Host memory that the device writes to itself, which is the quickest way back. */
template <typename T> static T *mailbox() {
    static T *memory;
    if (!memory)
        cudaMallocHost(&memory, sizeof(T));
    return memory;
}

template <typename T> static T awaited() {
    cudaStreamSynchronize(0);
    return *mailbox<T>();
}

struct lesser {
    __device__ float2 operator()(float2 a, float2 b) const {
        return b.x < a.x || (b.x == a.x && b.y < a.y) ? b : a;
    }
};

void plain_argmin(int n, const sk_float2 *entries, sk_float2 *least) {
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceReduce::Reduce(scratch, bytes, (const float2 *)entries, mailbox<float2>(), n,
                                  lesser(), make_float2(INFINITY, 0));
    });
    const float2 found = awaited<float2>();
    *least = {found.x, found.y};
}

void plain_position_of_least(int n, const float *x, float *least, int *position) {
    using pair = cub::KeyValuePair<int, float>;
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceReduce::ArgMin(scratch, bytes, x, mailbox<pair>(), n);
    });
    const pair found = awaited<pair>();
    *least = found.value;
    *position = found.key;
}

template <typename T> static void sum_up(int n, const T *x, T *sums) {
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceScan::InclusiveSum(scratch, bytes, x, sums, n);
    });
}

void plain_prefix_sums(int n, const float *x, float *sums) {
    sum_up(n, x, sums);
}

void plain_offsets(int n, const int *x, int *sums) {
    sum_up(n, x, sums);
}

struct then {
    __device__ float2 operator()(float2 first, float2 second) const {
        return make_float2(second.x * first.x, second.x * first.y + second.y);
    }
};

void plain_recurrence(int n, const sk_float2 *steps, sk_float2 *so_far) {
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceScan::InclusiveScan(scratch, bytes, (const float2 *)steps, (float2 *)so_far,
                                       then(), n);
    });
}

struct is_below {
    float limit;
    __device__ bool operator()(float x) const {
        return x < limit;
    }
};

void plain_compact(int n, float limit, const float *x, float *kept, int *count) {
    with_scratch([&](void *scratch, size_t &bytes) {
        cub::DeviceSelect::If(scratch, bytes, x, kept, mailbox<int>(), n, is_below{limit});
    });
    *count = awaited<int>();
}
