/* The peer and the problem of distance_matrix.sk. Sizes: points of each set, dimensions. */
#include "wide.h"

PEER(distance_matrix) {
    const int m = size[0], n = size[1], dimensions = size[2];
    ARRAY(0, const float, a);
    ARRAY(1, const float, b);
    ARRAY(2, float, apart);
    EACH_2D (i, m, j, n) {
        float squared = 0;
        COUNT (d, dimensions) {
            const float difference = a[i * dimensions + d] - b[j * dimensions + d];
            squared += difference * difference;
        }
        apart[i * n + j] = sqrtf(squared);
    };
}

SIZES((40, 48, 5), (211, 307, 19), (1000, 2000, 50), (6000, 10000, 50));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[2]), IN(FLOAT, -1, 1, size[1], size[2]),
       OUT(FLOAT, size[0], size[1]));
CALL(distance_matrix(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(distance_matrix, .allowed = {.error = 1e-5});
