/* The peer and the problem of project_points.sk. Sizes: points, features, directions. */
#include "wide.h"

PEER(project_points) {
    const int n = size[0], features = size[1], m = size[2];
    ARRAY(0, const float, points);
    ARRAY(1, const float, directions);
    ARRAY(2, float, projected);
    EACH_2D (i, n, j, m) {
        float sum = 0;
        COUNT (k, features)
            sum += points[i * features + k] * directions[k * m + j];
        projected[i * m + j] = sum;
    };
}

SIZES((1000, 8, 2), (20011, 13, 3), (1 << 19, 32, 3), (1 << 22, 32, 3));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[1]), IN(FLOAT, -1, 1, size[1], size[2]),
       OUT(FLOAT, size[0], size[2]));
CALL(project_points(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(project_points, .allowed = {.error = 1e-5});
