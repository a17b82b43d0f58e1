/* The peer and the problem of moments.sk. Size: measurements. */
#include "wide.h"

PEER(moments) {
    const int n = size[0];
    ARRAY(0, const double, x);
    ARRAY(1, const double, sigma);
    ARRAY(2, double, first);
    ARRAY(3, double, second);
    double weighted = 0, weights = 0;
    FOLD_2 (i, n, +, weighted, +, weights) {
        const double w = 1 / (sigma[i] * sigma[i]);
        weighted += w * x[i];
        weights += w;
    };
    *first = weighted;
    *second = weights;
}

SIZES((2000), (100003), (1 << 23), (1 << 24));
ARRAYS(IN(DOUBLE, 0, 10, size[0]), IN(DOUBLE, 0.5, 2, size[0]), VALUE(DOUBLE), VALUE(DOUBLE));
CALL(moments(STREAM(0), STREAM(1), RESULT(2), RESULT(3)));
PROBLEM(moments, .allowed = {.error = 1e-11});
