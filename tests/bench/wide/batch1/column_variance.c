/* The peer and the problem of column_variance.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(column_variance) {
    const int n = size[0], columns = size[1];
    ARRAY(0, const float, table);
    ARRAY(1, float, variance);
    EACH (j, columns) {
        float mean = 0, sum = 0;
        for (int i = 0; i < n; i++)
            mean += table[i * columns + j];
        mean /= (float)n;
        for (int i = 0; i < n; i++)
            sum += (table[i * columns + j] - mean) * (table[i * columns + j] - mean);
        variance[j] = sum / (float)(n - 1);
    };
}

SIZES((100, 40), (1003, 301), (4000, 1000), (8000, 8000));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(FLOAT, size[1]));
CALL(column_variance(STREAM(0), STREAM(1)));
PROBLEM(column_variance, .allowed = {.error = 1e-4});
