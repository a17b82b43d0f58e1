/* The peer and the problem of view_box.sk. */
#include "wide.h"

PEER(view_box) {
    const int n = SIDE;
    ARRAY(0, const float, source);
    ARRAY(1, float, u);
    EACH_2D (y, n - 2, x, n - 2) {
        u[(y + 1) * n + x + 1] += 0.01f * source[(y + 1) * n + x + 1];
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, SIDE, SIDE), IN_OUT(FLOAT, 0, 1, SIDE, SIDE));
CALL(view_box(STREAM(0), STREAM(1)));
PROBLEM(view_box, .allowed = {.error = 1e-6});
