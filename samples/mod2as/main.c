/* Multiplies a banded matrix, whose rows differ in length, by a vector. */
#include "mod2as.sk.h"
#include "sample.h"

enum { ROWS = 50000, PER_ROW = 16, ENTRIES = ROWS * PER_ROW };

int main(void) {
    sample_start();
    int *row_start = sample_array(SK_INT, ROWS + 1);
    int *columns = sample_array(SK_INT, ENTRIES);
    data_sparse((sparsity){ROWS, PER_ROW, .band = 256, .uneven = true}, row_start, columns);
    const real *values = sample_random(SK_REAL, ENTRIES, -1, 1);
    const real *x = sample_random(SK_REAL, ROWS, -1, 1);
    real *expected = sample_array(SK_REAL, ROWS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_spmv(ROWS, values, columns, row_start, x, expected);

    const sk_stream *value_stream = sample_stream(SK_REAL, sk_shape1(ENTRIES), values);
    const sk_stream *column_stream = sample_stream(SK_INT, sk_shape1(ENTRIES), columns);
    const sk_stream *start_stream = sample_stream(SK_INT, sk_shape1(ROWS + 1), row_start);
    const sk_stream *xs = sample_stream(SK_REAL, sk_shape1(ROWS), x);
    sk_stream *ys = sample_stream(SK_REAL, sk_shape1(ROWS), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(spmv(value_stream, column_stream, start_stream, xs, ys));
    sample_compare("y", ys, expected, (tolerance){.error = REAL_ERROR});
    return sample_finish();
}
