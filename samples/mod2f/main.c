/* Transforms a random signal, with one call for each pass. */
#include "mod2f.sk.h"
#include "sample.h"

#include <complex.h>
#include <math.h>

enum { PASSES = 16, COUNT = 1 << PASSES, LAST = (PASSES - 1) % 2, SOME_FREQUENCY = 12345 };

/* One term of the spectrum by its definition, to show that the passes make a Fourier transform. */
static double complex direct_transform(const real2 *signal, int frequency) {
    double complex sum = 0;
    for (int t = 0; t < COUNT; t++)
        sum += (signal[t].x + I * signal[t].y) *
               cexp(-2 * M_PI * I * (frequency * t % COUNT) / (double)COUNT);
    return sum;
}

int main(void) {
    sample_start();
    const real2 *signal = sample_random(SK_REAL2, COUNT, -1, 1);
    real2 *twiddles = sample_array(SK_REAL2, COUNT / 2);
    data_twiddles(data_numbers(SK_REAL2, COUNT / 2, twiddles));
    real2 *arrays[] = {sample_array(SK_REAL2, COUNT), sample_array(SK_REAL2, COUNT)};
    while (sample_timing(SAMPLE_PLAIN))
        for (int pass = 0; pass < PASSES; pass++)
            plain_fft_pass(COUNT, COUNT / 2 >> pass, twiddles, pass ? arrays[1 - pass % 2] : signal,
                           arrays[pass % 2]);
    const real2 term = arrays[LAST][SOME_FREQUENCY];
    sample_expect("the transform in plain C",
                  cabs(term.x + I * term.y - direct_transform(signal, SOME_FREQUENCY)) < 1e-3);

    const sk_stream *input = sample_stream(SK_REAL2, sk_shape1(COUNT), signal);
    const sk_stream *table = sample_stream(SK_REAL2, sk_shape1(COUNT / 2), twiddles);
    sk_stream *streams[] = {sample_stream(SK_REAL2, sk_shape1(COUNT), NULL),
                            sample_stream(SK_REAL2, sk_shape1(COUNT), NULL)};
    sk_stream *halves[2][2];
    for (size_t i = 0; i < 4; i++)
        halves[i / 2][i % 2] = sample_keep(
            sk_view_box(streams[i / 2], sk_shape1(i % 2 * COUNT / 2), sk_shape1(COUNT / 2)));
    while (sample_timing(SAMPLE_KERNEL))
        for (int pass = 0; pass < PASSES; pass++)
            sample_require(fft_pass(COUNT / 2 >> pass, table, pass ? streams[1 - pass % 2] : input,
                                    halves[pass % 2][0], halves[pass % 2][1]));
    sample_compare("the spectrum", streams[LAST], arrays[LAST], (tolerance){.error = REAL_ERROR});
    return sample_finish();
}
