/* The peer and the problem of edge_mirror.sk. */
#include "wide.h"

HELPER int to_mirror(int i, int n) {
    return i < 0 ? -1 - i : i >= n ? 2 * n - 1 - i : i;
}

PEER(edge_mirror) {
    const int n = SIDE;
    ARRAY(0, const float, u);
    ARRAY(1, float, r);
    EACH_2D (y, n, x, n) {
        r[y * n + x] = (u[to_mirror(y + 1, n) * n + to_mirror(x + 1, n)] -
                        u[to_mirror(y + 1, n) * n + to_mirror(x - 1, n)] -
                        u[to_mirror(y - 1, n) * n + to_mirror(x + 1, n)] +
                        u[to_mirror(y - 1, n) * n + to_mirror(x - 1, n)]) /
                       4;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE, SIDE));
CALL(edge_mirror(STREAM(0), STREAM(1)));
PROBLEM(edge_mirror, .allowed = {.error = 1e-5});
