/* The peer and the problem of multigrid_restrict.sk. Size: the coarse side. */
#include "wide.h"

PEER(multigrid_restrict) {
    const int n = size[0], side = 2 * n + 1;
    ARRAY(0, const double, fine);
    ARRAY(1, double, coarse);
    EACH_2D (y, n, x, n) {
        const double weights[3] = {0.25, 0.5, 0.25};
        double sum = 0;
        for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
                sum += weights[dy] * weights[dx] * fine[(2 * y + dy) * side + 2 * x + dx];
        coarse[y * n + x] = sum;
    };
}

SIZES((31), (181), (1535), (3071));
ARRAYS(IN(DOUBLE, -1, 1, 2 * size[0] + 1, 2 * size[0] + 1), OUT(DOUBLE, size[0], size[0]));
CALL(multigrid_restrict(STREAM(0), STREAM(1)));
PROBLEM(multigrid_restrict, .allowed = {.error = 1e-13});
