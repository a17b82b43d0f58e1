/* The peer and the problem of math_erf.sk. */
#include "wide.h"

PEER(math_erf) {
    ARRAY(0, const float, in);
    ARRAY(1, float, r);
    EACH (i, FEWER) {
        const float x = in[i];
        r[i] = 0.5f * x * (1 + erff(x * 0.70710678f));
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, -4, 4, FEWER), OUT(FLOAT, FEWER));
CALL(math_erf(STREAM(0), STREAM(1)));
PROBLEM(math_erf, .allowed = {.error = 1e-4});
