/* Prints the bits that the kernels of mixed.sk give for ordinary and special numbers. */
#include <math.h>
#include <stdio.h>
#include <streamrt.h>
#include <string.h>

sk_status mixed(const sk_stream *x, const sk_stream *near, sk_stream *r);
sk_status total(const sk_stream *x, float *sum);

enum { COUNT = 101 };

static void print_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    if (isnan(value))
        puts("nan");
    else
        printf("%08x\n", (unsigned)bits);
}

int main(void) {
    float x[COUNT] = {NAN, INFINITY, -INFINITY, 1e-40F, 95, -0.0F};
    float r[4 * COUNT];
    float sum = 0;
    for (int i = 6; i < COUNT; i++)
        x[i] = (float)(i * i % 97 - 40) / 7;

    sk_stream *xs = sk_stream_wrap(SK_FLOAT, sk_shape1(COUNT), x);
    sk_stream *rs = sk_stream_wrap(SK_FLOAT4, sk_shape1(COUNT), r);
    const bool done = mixed(xs, xs, rs) == SK_OK && total(xs, &sum) == SK_OK;
    for (int i = 0; done && i < 4 * COUNT; i++)
        print_bits(r[i]);
    print_bits(sum);
    sk_stream_free(xs);
    sk_stream_free(rs);
    return !done;
}
