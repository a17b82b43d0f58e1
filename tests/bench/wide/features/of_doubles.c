/* The peer and the problem of of_doubles.sk. */
#include "wide.h"

PEER(of_doubles) {
    ARRAY(0, const double, t);
    ARRAY(1, const double, v);
    ARRAY(2, double, p);
    EACH (i, COUNTED) {
        p[i] = 8.314 * t[i] / (v[i] - 0.04) - 3.6 / (v[i] * v[i]);
    };
}

FEATURE_SIZES();
ARRAYS(IN(DOUBLE, 200, 400, COUNTED), IN(DOUBLE, 1, 9, COUNTED), OUT(DOUBLE, COUNTED));
CALL(of_doubles(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(of_doubles, .allowed = {.error = 1e-12});
