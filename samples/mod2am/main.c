/* Multiplies two random matrices. */
#include "mod2am.sk.h"
#include "sample.h"

enum { ROWS = 301, INNER = 350, COLUMNS = 403 };

int main(void) {
    sample_start();
    const real *a = sample_random(SK_REAL, ROWS * INNER, -1, 1);
    const real *b = sample_random(SK_REAL, INNER * COLUMNS, -1, 1);
    real *expected = sample_array(SK_REAL, ROWS * COLUMNS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_mxm(ROWS, INNER, COLUMNS, a, b, expected);

    const sk_stream *left = sample_stream(SK_REAL, sk_shape2(ROWS, INNER), a);
    const sk_stream *right = sample_stream(SK_REAL, sk_shape2(INNER, COLUMNS), b);
    sk_stream *product = sample_stream(SK_REAL, sk_shape2(ROWS, COLUMNS), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(mxm(left, right, product));
    sample_compare("the product", product, expected, (tolerance){.error = REAL_ERROR});
    return sample_finish();
}
