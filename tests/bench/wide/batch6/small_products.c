/* The peer and the problem of small_products.sk. Sizes: matrices, their side. */
#include "wide.h"

PEER(small_products) {
    const int n = size[1];
    ARRAY(0, const double, a);
    ARRAY(1, const double, b);
    ARRAY(2, double, c);
    EACH_3D (z, size[0], y, n, x, n) {
        double sum = 0;
        COUNT (k, n)
            sum += a[(z * n + y) * n + k] * b[(z * n + k) * n + x];
        c[(z * n + y) * n + x] = sum;
    };
}

SIZES((300, 3), (5003, 4), (1 << 18, 3), (1 << 22, 3));
ARRAYS(IN(DOUBLE, -1, 1, size[0], size[1], size[1]), IN(DOUBLE, -1, 1, size[0], size[1], size[1]),
       OUT(DOUBLE, size[0], size[1], size[1]));
CALL(small_products(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(small_products, .allowed = {.error = 1e-12});
