/* Sharpens an image of noise. */
#include "sample.h"
#include "unsharp.sk.h"

enum { WIDTH = 1024, HEIGHT = 768, PIXELS = WIDTH * HEIGHT };

int main(void) {
    sample_start();
    const float amount = 0.6F;
    const float *pixels = sample_random(SK_FLOAT, PIXELS, 0, 1);
    float *across = sample_array(SK_FLOAT, PIXELS);
    float *expected = sample_array(SK_FLOAT, PIXELS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_unsharp(WIDTH, HEIGHT, amount, pixels, across, expected);

    const sk_stream *image = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), pixels);
    sk_stream *result = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(unsharp(amount, image, result));
    sample_compare("result", result, expected, (tolerance){.error = 1e-5});
    return sample_finish();
}
