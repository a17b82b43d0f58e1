/* The peer and the problem of gemv.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(gemv) {
    const int height = size[0], width = size[1];
    ARRAY(0, const double, a);
    ARRAY(1, const double, x);
    ARRAY(2, double, y);
    EACH (i, height) {
        double sum = 0;
        for (int j = 0; j < width; j++)
            sum += a[i * width + j] * x[j];
        y[i] = sum;
    };
}

SIZES((64, 64), (301, 503), (4096, 4096), (8192, 4096));
ARRAYS(IN(DOUBLE, -1, 1, size[0], size[1]), IN(DOUBLE, -1, 1, size[1]), OUT(DOUBLE, size[0]));
CALL(gemv(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(gemv, .allowed = {.error = 1e-13});
