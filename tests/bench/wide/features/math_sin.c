/* The peer and the problem of math_sin.sk. */
#include "wide.h"

PEER(math_sin) {
    ARRAY(0, const double, in);
    ARRAY(1, double, r);
    EACH (i, FEWER) {
        const double x = in[i];
        r[i] = exp(-0.1 * x) * sin(3 * x);
    };
}

FEATURE_SIZES();
ARRAYS(IN(DOUBLE, 0, 20, FEWER), OUT(DOUBLE, FEWER));
CALL(math_sin(STREAM(0), STREAM(1)));
PROBLEM(math_sin, .allowed = {.error = 1e-12});
