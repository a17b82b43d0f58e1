/* Filters a random image with random weights. */
#include "convolution.sk.h"
#include "sample.h"

enum { WIDTH = 1000, HEIGHT = 750 };

int main(void) {
    sample_start();
    const float *pixels = sample_random(SK_FLOAT, WIDTH * HEIGHT, 0, 1);
    const float *weights = sample_random(SK_FLOAT, 5 * 5, -1, 1);
    float *expected = sample_array(SK_FLOAT, WIDTH * HEIGHT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_convolve(WIDTH, HEIGHT, pixels, weights, expected);

    const sk_stream *image = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), pixels);
    const sk_stream *filter = sample_stream(SK_FLOAT, sk_shape2(5, 5), weights);
    sk_stream *result = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(convolve(image, filter, result));
    sample_compare("the image", result, expected, (tolerance){.error = 1e-5});
    return sample_finish();
}
