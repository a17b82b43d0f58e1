/* The peer and the problem of kmeans.sk. Sizes: points, centres, dimensions. */
#include "wide.h"

PEER(kmeans) {
    const int n = size[0], count = size[1], dimensions = size[2];
    ARRAY(0, const float, points);
    ARRAY(1, const float, centres);
    ARRAY(2, int, label);
    EACH (i, n) {
        float best = 1e30f;
        int nearest = 0;
        for (int c = 0; c < count; c++) {
            float squared = 0;
            for (int d = 0; d < dimensions; d++) {
                const float difference = points[i * dimensions + d] - centres[c * dimensions + d];
                squared += difference * difference;
            }
            if (squared < best) {
                best = squared;
                nearest = c;
            }
        }
        label[i] = nearest;
    };
}

SIZES((1000, 8, 4), (10007, 21, 13), (1 << 16, 64, 32), (1 << 20, 64, 32));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[2]), IN(FLOAT, 0, 1, size[1], size[2]), OUT(INT, size[0]));
CALL(kmeans(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(kmeans, .allowed = {.outliers = 1e-4});
