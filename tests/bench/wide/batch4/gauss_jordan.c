/* The peer and the problem of gauss_jordan.sk. Sizes: equations, the pivot. */
#include "wide.h"

PEER(gauss_jordan) {
    const int n = size[0], width = n + 1, pivot = size[1];
    ARRAY(0, const double, a);
    ARRAY(1, double, next);
    EACH_2D (y, n, x, width) {
        const double scaled = a[pivot * width + x] / a[pivot * width + pivot];
        next[y * width + x] =
            y == pivot ? scaled : a[y * width + x] - a[y * width + pivot] * scaled;
    };
}

SIZES((50, 7), (501, 100), (2500, 800), (8000, 3000));
ARRAYS(IN(DOUBLE, 0.5, 2, size[0], size[0] + 1), OUT(DOUBLE, size[0], size[0] + 1));
CALL(gauss_jordan(STREAM(0), size[1], STREAM(1)));
PROBLEM(gauss_jordan, .allowed = {.error = 1e-13});
