/* Lets a plate of random temperatures even out. */
#include "heat.sk.h"
#include "sample.h"

#include <string.h>

enum { WIDTH = 1024, HEIGHT = 640, CELLS = WIDTH * HEIGHT, STEPS = 21 };

int main(void) {
    sample_start();
    const float k = 0.2F;
    const float *start = sample_random(SK_FLOAT, CELLS, 0, 100);
    float *expected = sample_array(SK_FLOAT, CELLS);
    float *spare = sample_array(SK_FLOAT, CELLS);
    while (sample_timing(SAMPLE_PLAIN)) {
        memcpy(expected, start, CELLS * sizeof *start);
        plain_relax(WIDTH, HEIGHT, STEPS, k, expected, spare);
    }

    const sk_stream *first = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), start);
    sk_stream *u = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), NULL);
    while (sample_timing(SAMPLE_KERNEL)) {
        sample_require(sk_stream_assign(u, first));
        sample_require(relax(STEPS, k, u));
    }
    sample_compare("u", u, expected, (tolerance){.error = 1e-5});
    return sample_finish();
}
