/* Runs saxpy on the program's own arrays. */
#include "sample.h"
#include "saxpy.sk.h"

enum { COUNT = 1 << 18 };

int main(void) {
    sample_start();
    float *x = sample_random(SK_FLOAT4, COUNT, -1, 1);
    float *y = sample_random(SK_FLOAT4, COUNT, -1, 1);
    float *r = sample_array(SK_FLOAT4, COUNT);
    float *expected = sample_array(SK_FLOAT4, COUNT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_saxpy(4 * COUNT, 2.5F, x, y, expected);

    sk_stream *xs = sk_stream_wrap(SK_FLOAT4, sk_shape1(COUNT), x);
    sk_stream *ys = sk_stream_wrap(SK_FLOAT4, sk_shape1(COUNT), y);
    sk_stream *rs = sk_stream_wrap(SK_FLOAT4, sk_shape1(COUNT), r);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(saxpy(2.5F, xs, ys, rs));
    sample_compare("r", rs, expected, (tolerance){.error = 1e-6});

    sk_stream_free(xs);
    sk_stream_free(ys);
    sk_stream_free(rs);
    return sample_finish();
}
