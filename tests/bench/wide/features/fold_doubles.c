/* The peer and the problem of fold_doubles.sk. */
#include "wide.h"

PEER(fold_doubles) {
    ARRAY(0, const float, a);
    ARRAY(1, const float, b);
    ARRAY(2, double, result);
    double r = 0;
    FOLD (i, COUNTED, +, r) {
        r += (double)a[i] * b[i];
    };
    *result = r;
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, COUNTED), IN(FLOAT, 0, 1, COUNTED), VALUE(DOUBLE));
CALL(fold_doubles(STREAM(0), STREAM(1), RESULT(2)));
PROBLEM(fold_doubles, .allowed = {.error = 1e-9});
