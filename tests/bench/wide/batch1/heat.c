/* The peer and the problem of heat.sk. Size: the side. */
#include "wide.h"

PEER(heat) {
    const int n = size[0];
    ARRAY(0, const double, u);
    ARRAY(1, double, next);
    EACH_3D (z, n, y, n, x, n) {
        const int i = (z * n + y) * n + x;
        if (x == 0 || y == 0 || z == 0 || x == n - 1 || y == n - 1 || z == n - 1)
            next[i] = u[i];
        else
            next[i] = u[i] + 0.1 * (u[i - 1] + u[i + 1] + u[i - n] + u[i + n] + u[i - n * n] +
                                    u[i + n * n] - 6 * u[i]);
    };
}

SIZES((16), (53), (200), (256));
ARRAYS(IN(DOUBLE, 0, 1, size[0], size[0], size[0]), OUT(DOUBLE, size[0], size[0], size[0]));
CALL(heat(STREAM(0), 0.1, STREAM(1)));
PROBLEM(heat, .allowed = {.error = 1e-13});
