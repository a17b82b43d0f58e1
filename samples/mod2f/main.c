/* Transforms a long signal, batches of short ones, and an image. */
#include "mod2f.sk.h"
#include "sample.h"

#include <complex.h>
#include <math.h>
#include <stdlib.h>

enum { PASSES = 16, COUNT = 1 << PASSES, BATCH = 3, LONGEST_DIRECT = 512 };

/* The definition, on planes of `height` rows. */
static const real2 *direct_transform(const real2 *signal, int planes, int height, int width) {
    const int area = height * width;
    real2 *spectrum = sample_array(SK_REAL2, (size_t)planes * (size_t)area);
    double complex *roots = data_allocate((size_t)area * sizeof *roots);
    for (int k = 0; k < area; k++)
        roots[k] = cexp(-2 * M_PI * I * k / area);
    for (int at = 0; at < planes * area; at++) {
        const real2 *plane = signal + (at - at % area);
        const int down = at % area / width * width;
        const int across = at % width * height;
        double complex sum = 0;
        for (int t = 0; t < area; t++)
            sum += (plane[t].x + I * plane[t].y) *
                   roots[(down * (t / width) + across * (t % width)) % area];
        spectrum[at] = (real2){(real)creal(sum), (real)cimag(sum)};
    }
    free(roots);
    return spectrum;
}

static void check_short(const real2 *signal, int height, int width) {
    const sk_shape shape = sk_shape3(BATCH, (size_t)height, (size_t)width);
    sk_stream *spectrum = sample_stream(SK_REAL2, shape, NULL);
    sample_require((height == 1 ? fft : fft_2d)(sample_stream(SK_REAL2, shape, signal), spectrum,
                                                sample_stream(SK_REAL2, shape, NULL)));
    sample_compare(height == 1 ? "a batch of spectra" : "a batch of 2-D spectra", spectrum,
                   direct_transform(signal, BATCH, height, width),
                   (tolerance){.error = REAL_ERROR});
}

static const real2 *plain_transform(const real2 *signal) {
    real2 *twiddles = sample_array(SK_REAL2, COUNT / 2);
    data_twiddles(data_numbers(SK_REAL2, COUNT / 2, twiddles));
    real2 *arrays[] = {sample_array(SK_REAL2, COUNT), sample_array(SK_REAL2, COUNT)};
    while (sample_timing(SAMPLE_PLAIN))
        for (int pass = 0; pass < PASSES; pass++)
            plain_fft_pass(COUNT, COUNT / 2 >> pass, twiddles, pass ? arrays[1 - pass % 2] : signal,
                           arrays[pass % 2]);
    return arrays[(PASSES - 1) % 2];
}

int main(void) {
    sample_start();
    const real2 *signal = sample_random(SK_REAL2, COUNT, -1, 1);
    for (int width = 1; width <= LONGEST_DIRECT; width *= 2)
        check_short(signal, 1, width);
    check_short(signal, 32, 16);

    const real2 *expected = plain_transform(signal);
    const sk_stream *input = sample_stream(SK_REAL2, sk_shape1(COUNT), signal);
    sk_stream *spectrum = sample_stream(SK_REAL2, sk_shape1(COUNT), NULL);
    sk_stream *work = sample_stream(SK_REAL2, sk_shape1(COUNT), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(fft(input, spectrum, work));
    sample_compare("the spectrum", spectrum, expected, (tolerance){.error = REAL_ERROR});
    return sample_finish();
}
