/* Evaluates basis functions at random points. */
#include "potential.sk.h"
#include "sample.h"

enum { POINTS = 4096, FUNCTIONS = 512 };

int main(void) {
    sample_start();
    const float *alpha = sample_random(SK_FLOAT, FUNCTIONS, -4, -0.1);
    const float *x = sample_random(SK_FLOAT, POINTS, -1, 1);
    const float *y = sample_random(SK_FLOAT, POINTS, -1, 1);
    const float *z = sample_random(SK_FLOAT, POINTS, -1, 1);
    float *expected = sample_array(SK_FLOAT, POINTS * FUNCTIONS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_potential(POINTS, FUNCTIONS, alpha, x, y, z, expected);

    const sk_stream *alphas = sample_stream(SK_FLOAT, sk_shape1(FUNCTIONS), alpha);
    const sk_stream *xs = sample_stream(SK_FLOAT, sk_shape1(POINTS), x);
    const sk_stream *ys = sample_stream(SK_FLOAT, sk_shape1(POINTS), y);
    const sk_stream *zs = sample_stream(SK_FLOAT, sk_shape1(POINTS), z);
    sk_stream *basis = sample_stream(SK_FLOAT, sk_shape2(POINTS, FUNCTIONS), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(potential(alphas, xs, ys, zs, basis));
    sample_compare("basis", basis, expected, (tolerance){.error = 1e-6});
    return sample_finish();
}
