/* The peer and the problem of math_pow.sk. */
#include "wide.h"

PEER(math_pow) {
    ARRAY(0, const double, in);
    ARRAY(1, double, r);
    EACH (i, FEWER) {
        const double x = in[i];
        r[i] = 101325 * pow(1 - 2.25577e-5 * x, 5.25588);
    };
}

FEATURE_SIZES();
ARRAYS(IN(DOUBLE, 0, 9000, FEWER), OUT(DOUBLE, FEWER));
CALL(math_pow(STREAM(0), STREAM(1)));
PROBLEM(math_pow, .allowed = {.error = 1e-12});
