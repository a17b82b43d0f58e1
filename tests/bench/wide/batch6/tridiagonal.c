/* The peer and the problem of tridiagonal.sk. Sizes: systems, their unknowns. */
#include "wide.h"

PEER(tridiagonal) {
    const int n = size[1];
    ARRAY(0, const double, off);
    ARRAY(1, const double, diagonal);
    ARRAY(2, const double, right);
    ARRAY(3, double, x);
    EACH (row, size[0]) {
        double upper[64], y[64];
        COUNT (i, n) {
            const double pivot =
                1 / (diagonal[row * n + i] - (i > 0 ? off[row] * upper[i - 1] : 0));
            upper[i] = off[row] * pivot;
            y[i] = (right[row * n + i] - (i > 0 ? off[row] * y[i - 1] : 0)) * pivot;
        }
        double later = 0;
        for (int i = n - 1; i >= 0; i--) {
            later = y[i] - upper[i] * later;
            x[row * n + i] = later;
        }
    };
}

SIZES((1000, 8), (2003, 37), (1 << 15, 64), (1 << 19, 64));
ARRAYS(IN(DOUBLE, -1, 1, size[0]), IN(DOUBLE, 3, 4, size[0], size[1]),
       IN(DOUBLE, -1, 1, size[0], size[1]), OUT(DOUBLE, size[0], size[1]));
CALL(tridiagonal(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(tridiagonal, .allowed = {.error = 1e-12});
