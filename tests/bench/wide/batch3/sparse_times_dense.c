/* The peer and the problem of sparse_times_dense.sk. Sizes: rows, mean entries in a row, dense
 * columns. */
#include "wide.h"

PEER(sparse_times_dense) {
    const int n = size[0], width = size[2];
    ARRAY(0, const int, first);
    ARRAY(1, const int, columns);
    ARRAY(2, const float, values);
    ARRAY(3, const float, x);
    ARRAY(4, float, y);
    EACH_2D (i, n, j, width) {
        float sum = 0;
        for (int e = first[i]; e < first[i + 1]; e++)
            sum += values[e] * x[columns[e] * width + j];
        y[i * width + j] = sum;
    };
}

FILL(fill_sparse_times_dense) {
    const sparsity pattern = {size[0], size[1], min(size[0], 5000), true};
    data_sparse(pattern, (int *)arrays[0], (int *)arrays[1]);
}

SIZES((250, 6, 8), (3001, 11, 21), (1 << 15, 12, 64), (1 << 18, 12, 128));
ARRAYS(IN(INT, 0, 0, size[0] + 1), IN(INT, 0, 0, size[0] * size[1]),
       IN(FLOAT, -1, 1, size[0] * size[1]), IN(FLOAT, -1, 1, size[0], size[2]),
       OUT(FLOAT, size[0], size[2]));
CALL(sparse_times_dense(STREAM(0), STREAM(1), STREAM(2), STREAM(3), STREAM(4)));
PROBLEM(sparse_times_dense, .allowed = {.error = 1e-5}, .fill = fill_sparse_times_dense);
