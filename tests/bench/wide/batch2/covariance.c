/* The peer and the problem of covariance.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(covariance) {
    const int n = size[0], m = size[1];
    ARRAY(0, const double, table);
    ARRAY(1, const double, means);
    ARRAY(2, double, c);
    EACH_2D (i, m, j, m) {
        double sum = 0;
        for (int k = 0; k < n; k++)
            sum += (table[k * m + i] - means[i]) * (table[k * m + j] - means[j]);
        c[i * m + j] = sum / (n - 1);
    };
}

SIZES((100, 32), (1001, 53), (1500, 200), (4000, 1000));
ARRAYS(IN(DOUBLE, 0, 1, size[0], size[1]), IN(DOUBLE, 0.49, 0.51, size[1]),
       OUT(DOUBLE, size[1], size[1]));
CALL(covariance(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(covariance, .allowed = {.error = 1e-12});
