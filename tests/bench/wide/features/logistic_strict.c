/* The peer and the problem of logistic_strict.sk. */
#include "wide.h"

PEER(logistic_strict) {
    ARRAY(0, const float, in);
    ARRAY(1, float, r);
    EACH (i, FEWER) {
        const float x = in[i];
        r[i] = 1 / (1 + expf(-x));
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, -8, 8, FEWER), OUT(FLOAT, FEWER));
CALL(logistic_strict(STREAM(0), STREAM(1)));
PROBLEM(logistic_strict, .allowed = {.error = 1e-4});
