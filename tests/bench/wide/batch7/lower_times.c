/* The peer and the problem of lower_times.sk. Sizes: rows. */
#include "wide.h"

PEER(lower_times) {
    const int n = size[0];
    ARRAY(0, const double, lower);
    ARRAY(1, const double, b);
    ARRAY(2, double, c);
    EACH_2D (y, n, x, n) {
        double sum = 0;
        COUNT (k, y + 1)
            sum += lower[y * n + k] * b[k * n + x];
        c[y * n + x] = sum;
    };
}

SIZES((40), (201), (600), (3000));
ARRAYS(IN(DOUBLE, 0, 1, size[0], size[0]), IN(DOUBLE, 0, 1, size[0], size[0]),
       OUT(DOUBLE, size[0], size[0]));
CALL(lower_times(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(lower_times, .allowed = {.error = 1e-12});
