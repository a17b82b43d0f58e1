/* CUB's histograms. */
#include "scatters.h"

#include <cub/device/device_histogram.cuh>

/* Its scratch only grows, in the first call of a row, which is not timed. */
template <typename Sample, typename Level>
static void even_bins(int n, int count, const Sample *x, Level end, uint32_t *bins) {
    static void *scratch;
    static size_t held;
    size_t bytes = 0;
    cub::DeviceHistogram::HistogramEven(nullptr, bytes, x, bins, count + 1, Level(0), end, n);
    if (bytes > held) {
        cudaFree(scratch);
        cudaMalloc(&scratch, held = bytes);
    }
    cub::DeviceHistogram::HistogramEven(scratch, bytes, x, bins, count + 1, Level(0), end, n);
}

void plain_histogram(int n, int count, const float *x, uint32_t *bins) {
    even_bins(n, count, x, 1.0F, bins);
}

void plain_byte_histogram(int n, const uint8_t *x, uint32_t *bins) {
    even_bins(n, 256, x, 256, bins);
}
