/* The peer and the problem of banded.sk. Sizes: rows, diagonals. */
#include "wide.h"

PEER(banded) {
    const int n = size[0], count = size[1];
    ARRAY(0, const double, diagonals);
    ARRAY(1, const int, offsets);
    ARRAY(2, const double, x);
    ARRAY(3, double, y);
    EACH (i, n) {
        double sum = 0;
        for (int d = 0; d < count; d++) {
            const int j = i + offsets[d];
            if (j >= 0 && j < n)
                sum += diagonals[d * n + i] * x[j];
        }
        y[i] = sum;
    };
}

SIZES((1000, 5), (30011, 7), (1000000, 9), (4000000, 9));
ARRAYS(IN(DOUBLE, -1, 1, size[1], size[0]), IN(INT, -200, 200, size[1]), IN(DOUBLE, -1, 1, size[0]),
       OUT(DOUBLE, size[0]));
CALL(banded(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(banded, .allowed = {.error = 1e-13});
