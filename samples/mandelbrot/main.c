/* Computes the whole Mandelbrot set. */
#include "mandelbrot.sk.h"
#include "sample.h"

enum { WIDTH = 640, HEIGHT = 480, LIMIT = 256 };

static const float left = -2;
static const float top = 1.125F;
static const float pixel = 3.0F / WIDTH;

int main(void) {
    sample_start();
    int *expected = sample_array(SK_INT, WIDTH * HEIGHT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_mandelbrot(WIDTH, HEIGHT, left, top, pixel, LIMIT, expected);

    sk_stream *counts = sample_stream(SK_INT, sk_shape2(HEIGHT, WIDTH), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(mandelbrot(left, top, pixel, LIMIT, counts));
    /* At the edge of the set, one fused multiply-add changes the count. */
    sample_compare("a count", counts, expected, (tolerance){.outliers = 0.01});
    return sample_finish();
}
