/* Counts how often each brightness occurs in a random image. */
#include "histogram.sk.h"
#include "sample.h"

#include <string.h>

enum { WIDTH = 1920, HEIGHT = 1080, COUNT = WIDTH * HEIGHT, LEVELS = 256 };

int main(void) {
    sample_start();
    const sk_uchar4 *pixels = sample_random(SK_UCHAR4, COUNT, 0, LEVELS);
    uint32_t expected[LEVELS];
    while (sample_timing(SAMPLE_PLAIN)) {
        memset(expected, 0, sizeof expected);
        plain_brightness(COUNT, pixels, expected);
    }

    const sk_stream *image = sample_stream(SK_UCHAR4, sk_shape2(HEIGHT, WIDTH), pixels);
    sk_stream *bins = sample_stream(SK_UINT, sk_shape1(LEVELS), NULL);
    while (sample_timing(SAMPLE_KERNEL)) {
        sample_require(sk_stream_fill(bins, &(uint32_t){0}));
        sample_require(histogram(image, bins));
    }
    sample_compare("a count", bins, expected, (tolerance){0});
    return sample_finish();
}
