/* The peer and the problem of ellpack.sk. Sizes: rows, entries in a row. */
#include "wide.h"

PEER(ellpack) {
    const int n = size[0], width = size[1];
    ARRAY(0, const int, columns);
    ARRAY(1, const double, values);
    ARRAY(2, const double, x);
    ARRAY(3, double, y);
    EACH (row, n) {
        double sum = 0;
        COUNT (k, width)
            if (columns[k * n + row] >= 0)
                sum += values[k * n + row] * x[columns[k * n + row]];
        y[row] = sum;
    };
}

/* A row's columns lie within 200 of it. */
FILL(fill_ellpack) {
    int *columns = (int *)arrays[0];
    COUNT (i, size[0] * size[1])
        columns[i] = columns[i] < 0 ? -1 : (i + columns[i]) % size[0];
}

SIZES((1000, 5), (30011, 9), (500000, 15), (4000000, 15));
ARRAYS(IN(INT, -20, 200, size[1], size[0]), IN(DOUBLE, 0, 1, size[1], size[0]),
       IN(DOUBLE, 0, 1, size[0]), OUT(DOUBLE, size[0]));
CALL(ellpack(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(ellpack, .allowed = {.error = 1e-12}, .fill = fill_ellpack);
