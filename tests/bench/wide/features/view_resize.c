/* The peer and the problem of view_resize.sk. */
#include "wide.h"

PEER(view_resize) {
    const int n = SIDE;
    ARRAY(0, const float, coarse);
    ARRAY(1, float, u);
    EACH_2D (y, n, x, n) {
        u[y * n + x] += coarse[y / 2 * (n / 2) + x / 2];
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE / 2, SIDE / 2), IN_OUT(FLOAT, 0, 1, SIDE, SIDE));
CALL(view_resize(STREAM(0), STREAM(1)));
PROBLEM(view_resize, .allowed = {0});
