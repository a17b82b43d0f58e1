/* The peer and the problem of math_fmod.sk. */
#include "wide.h"

PEER(math_fmod) {
    ARRAY(0, const float, in);
    ARRAY(1, float, r);
    EACH (i, FEWER) {
        const float x = in[i];
        r[i] = roundf(fmodf(x, 360));
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1e4, FEWER), OUT(FLOAT, FEWER));
CALL(math_fmod(STREAM(0), STREAM(1)));
PROBLEM(math_fmod, .allowed = {.error = 1e-2});
