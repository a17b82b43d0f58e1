/* Solves Poisson's equation in a cube. */
#include "conjugate_gradient.sk.h"
#include "sample.h"

enum { SIDE = 20, ROWS = SIDE * SIDE * SIDE, LIMIT = 500 };

int main(void) {
    sample_start();
    const double accuracy = 1e-10;
    const grid_stencil stencil = {SIDE, 3, .has_diagonals = false};
    const size_t entries = data_laplacian(stencil, NULL, NULL, NULL);
    double *values = sample_array(SK_DOUBLE, entries);
    int *columns = sample_array(SK_INT, entries);
    int *row_start = sample_array(SK_INT, ROWS + 1);
    data_laplacian(stencil, values, columns, row_start);
    const double *b = sample_random(SK_DOUBLE, ROWS, -1, 1);
    double *expected = sample_array(SK_DOUBLE, ROWS);
    double *work = sample_array(SK_DOUBLE, (size_t)3 * ROWS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_solve(LIMIT, accuracy, (sparse_matrix){ROWS, values, columns, row_start}, b, expected,
                    work);

    const sk_stream *value_stream = sample_stream(SK_DOUBLE, sk_shape1(entries), values);
    const sk_stream *column_stream = sample_stream(SK_INT, sk_shape1(entries), columns);
    const sk_stream *start_stream = sample_stream(SK_INT, sk_shape1(ROWS + 1), row_start);
    const sk_stream *bs = sample_stream(SK_DOUBLE, sk_shape1(ROWS), b);
    sk_stream *xs = sample_stream(SK_DOUBLE, sk_shape1(ROWS), NULL);
    int32_t iterations = 0;
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(
            solve(LIMIT, accuracy, value_stream, column_stream, start_stream, bs, xs, &iterations));
    sample_expect("iterations", iterations > 0 && iterations < LIMIT);
    sample_compare("x", xs, expected, (tolerance){.error = 1e-8});
    return sample_finish();
}
