/* The peer and the problem of edge_wrap.sk. */
#include "wide.h"

HELPER int to_wrap(int i, int n) {
    return (i + n) % n;
}

PEER(edge_wrap) {
    const int n = SIDE;
    ARRAY(0, const float, u);
    ARRAY(1, float, r);
    EACH_2D (y, n, x, n) {
        r[y * n + x] = (u[to_wrap(y + 1, n) * n + to_wrap(x + 1, n)] -
                        u[to_wrap(y + 1, n) * n + to_wrap(x - 1, n)] -
                        u[to_wrap(y - 1, n) * n + to_wrap(x + 1, n)] +
                        u[to_wrap(y - 1, n) * n + to_wrap(x - 1, n)]) /
                       4;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE, SIDE));
CALL(edge_wrap(STREAM(0), STREAM(1)));
PROBLEM(edge_wrap, .allowed = {.error = 1e-5});
