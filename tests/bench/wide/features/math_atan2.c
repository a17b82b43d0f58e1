/* The peer and the problem of math_atan2.sk. */
#include "wide.h"

PEER(math_atan2) {
    ARRAY(0, const float2, p);
    ARRAY(1, float2, r);
    EACH (i, FEWER) {
        r[i].x = hypotf(p[i].x, p[i].y);
        r[i].y = atan2f(p[i].y, p[i].x);
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT2, -1, 1, FEWER), OUT(FLOAT2, FEWER));
CALL(math_atan2(STREAM(0), STREAM(1)));
PROBLEM(math_atan2, .allowed = {.error = 1e-5});
