/* The peer and the problem of math_cbrt.sk. */
#include "wide.h"

PEER(math_cbrt) {
    ARRAY(0, const float, in);
    ARRAY(1, float, r);
    EACH (i, FEWER) {
        const float x = in[i];
        r[i] = x > 0.008856f ? 116 * cbrtf(x) - 16 : 903.3f * x;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, FEWER), OUT(FLOAT, FEWER));
CALL(math_cbrt(STREAM(0), STREAM(1)));
PROBLEM(math_cbrt, .allowed = {.error = 1e-4});
