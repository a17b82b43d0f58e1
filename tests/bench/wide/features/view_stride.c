/* The peer and the problem of view_stride.sk. */
#include "wide.h"

PEER(view_stride) {
    const int n = SIDE;
    ARRAY(0, const float, fine);
    ARRAY(1, float, coarse);
    EACH_2D (y, n / 2, x, n / 2) {
        coarse[y * (n / 2) + x] = 4 * fine[2 * y * n + 2 * x];
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), OUT(FLOAT, SIDE / 2, SIDE / 2));
CALL(view_stride(STREAM(0), STREAM(1)));
PROBLEM(view_stride, .allowed = {0});
