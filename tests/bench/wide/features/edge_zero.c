/* The peer and the problem of edge_zero.sk. */
#include "wide.h"

HELPER float at_zero(const float *u, int n, int y, int x) {
    return y < 0 || y >= n || x < 0 || x >= n ? 0 : u[y * n + x];
}

PEER(edge_zero) {
    const int n = SIDE;
    ARRAY(0, const float, u);
    ARRAY(1, float, r);
    EACH_2D (y, n, x, n) {
        r[y * n + x] = (at_zero(u, n, y + 1, x + 1) - at_zero(u, n, y + 1, x - 1) -
                        at_zero(u, n, y - 1, x + 1) + at_zero(u, n, y - 1, x - 1)) /
                       4;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE, SIDE));
CALL(edge_zero(STREAM(0), STREAM(1)));
PROBLEM(edge_zero, .allowed = {.error = 1e-5});
