/* A complex FFT. The size is the number of radix-2 passes, which is how the natural peers do it. */
#include "mod2f.sk.h"
#include "problem.h"

enum { TWIDDLES, SIGNAL, SPECTRUM, SPARE };

/* The passes alternate between two arrays, and the last writes the spectrum. */
static int written_by(int pass, int passes) {
    if (pass < 0)
        return SIGNAL;
    return (passes - pass) % 2 == 1 ? SPECTRUM : SPARE;
}

static const row rows[] = {
    {"2^16", SUITE_CPU, {16}, ROW_PLAIN},
    {"2^19", SUITE_CPU, {19}, ROW_PLAIN},
    {"2^20", SUITE_CPU, {20}, ROW_PLAIN},
    {"2^24", SUITE_GPU, {24}, ROW_PLAIN},
    {0},
};

static plan describe(const int *size) {
    const size_t count = (size_t)1 << size[0];
    return (plan){.arrays =
                      {
                          {ARRAY_INPUT, SK_REAL2, sk_shape1(count / 2), 0, 0},
                          {ARRAY_INPUT, SK_REAL2, sk_shape1(count), -1, 1},
                          {ARRAY_OUTPUT, SK_REAL2, sk_shape1(count), 0, 0},
                          {ARRAY_SCRATCH, SK_REAL2, sk_shape1(count), 0, 0},
                      },
                  .flops = 5.0 * (double)count * size[0]};
}

static void fill(const int *size, void *const *arrays) {
    data_twiddles(data_numbers(SK_REAL2, (size_t)1 << (size[0] - 1), arrays[TWIDDLES]));
}

static void call_peer(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(peer, plain_fft_pass, function);
    for (int pass = 0; pass < size[0]; pass++)
        peer(1 << size[0], 1 << (size[0] - 1 - pass), arrays[TWIDDLES].data,
             arrays[written_by(pass - 1, size[0])].data, arrays[written_by(pass, size[0])].data);
}

static void call_library(peer_function *function, const int *size, const argument *arrays) {
    PEER_DECLARE(transform, library_fft, function);
    transform(1 << size[0], arrays[SIGNAL].data, arrays[SPECTRUM].data);
}

static sk_status call_kernel(const int *size, const argument *arrays) {
    (void)size;
    return fft(arrays[SIGNAL].stream, arrays[SPECTRUM].stream, arrays[SPARE].stream);
}

const problem bench_problem = {
    .rows = rows,
    .peer_name = "plain_fft_pass",
    .allowed = {.error = REAL_ERROR},
    .describe = describe,
    .fill = fill,
    .call_peer = call_peer,
    .library_name = "library_fft",
    .call_library = call_library,
    .call_kernel = call_kernel,
};
