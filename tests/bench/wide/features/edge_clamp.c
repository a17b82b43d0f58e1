/* The peer and the problem of edge_clamp.sk. */
#include "wide.h"

HELPER int to_clamp(int i, int n) {
    return clamp(i, 0, n - 1);
}

PEER(edge_clamp) {
    const int n = SIDE;
    ARRAY(0, const float, u);
    ARRAY(1, float, r);
    EACH_2D (y, n, x, n) {
        r[y * n + x] = (u[to_clamp(y + 1, n) * n + to_clamp(x + 1, n)] -
                        u[to_clamp(y + 1, n) * n + to_clamp(x - 1, n)] -
                        u[to_clamp(y - 1, n) * n + to_clamp(x + 1, n)] +
                        u[to_clamp(y - 1, n) * n + to_clamp(x - 1, n)]) /
                       4;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE, SIDE));
CALL(edge_clamp(STREAM(0), STREAM(1)));
PROBLEM(edge_clamp, .allowed = {.error = 1e-5});
