/* Transforms a batch of small tensors. */
#include "sample.h"
#include "tensor.sk.h"

#include <math.h>

enum { COUNT = 300, K = 10, AREA = K * K, VOLUME = AREA * K };

/* One element by its definition, to show that the three products make the transform. */
static double direct_element(const double *tensor, const double *matrix, int z, int y, int x) {
    double sum = 0;
    for (int at = 0; at < VOLUME; at++)
        sum += tensor[at] * matrix[at / AREA * K + z] * matrix[at / K % K * K + y] *
               matrix[at % K * K + x];
    return sum;
}

int main(void) {
    sample_start();
    const double *tensors = sample_random(SK_DOUBLE, (size_t)COUNT * VOLUME, -1, 1);
    const double *matrices = sample_random(SK_DOUBLE, (size_t)COUNT * AREA, -1, 1);
    double *expected = sample_array(SK_DOUBLE, (size_t)COUNT * VOLUME);
    while (sample_timing(SAMPLE_PLAIN))
        plain_tensor_transform(COUNT, K, tensors, matrices, expected);
    sample_expect(
        "the transform in plain C",
        fabs(expected[2 * AREA + 5 * K + 7] - direct_element(tensors, matrices, 2, 5, 7)) < 1e-11);

    const sk_shape shape = sk_shape4(COUNT, K, K, K);
    const sk_stream *input = sample_stream(SK_DOUBLE, shape, tensors);
    const sk_stream *bases = sample_stream(SK_DOUBLE, sk_shape3(COUNT, K, K), matrices);
    sk_stream *results = sample_stream(SK_DOUBLE, shape, NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(tensor_transform(input, bases, results));
    sample_compare("the tensors", results, expected, (tolerance){.error = 1e-13});
    return sample_finish();
}
