/* The peer and the problem of view_transpose.sk. */
#include "wide.h"

PEER(view_transpose) {
    const int n = SIDE;
    ARRAY(0, const float, a);
    ARRAY(1, float, r);
    EACH_2D (y, n, x, n) {
        r[y * n + x] = (a[y * n + x] + a[x * n + y]) / 2;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE, SIDE));
CALL(view_transpose(STREAM(0), STREAM(1)));
PROBLEM(view_transpose, .allowed = {0});
