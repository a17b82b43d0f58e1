/* The peer and the problem of math_tanh.sk. */
#include "wide.h"

PEER(math_tanh) {
    ARRAY(0, const float, in);
    ARRAY(1, float, r);
    EACH (i, FEWER) {
        const float x = in[i];
        r[i] = x * tanhf(log1pf(expf(x)));
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, -4, 4, FEWER), OUT(FLOAT, FEWER));
CALL(math_tanh(STREAM(0), STREAM(1)));
PROBLEM(math_tanh, .allowed = {.error = 1e-4});
