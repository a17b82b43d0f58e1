/* The peer and the problem of sum_strict.sk. */
#include "wide.h"

PEER(sum_strict) {
    ARRAY(0, const double, a);
    ARRAY(1, double, result);
    double r = 0;
    FOLD (i, COUNTED, +, r) {
        r += a[i] * a[i];
    };
    *result = r;
}

FEATURE_SIZES();
ARRAYS(IN(DOUBLE, 0, 1, COUNTED), VALUE(DOUBLE));
CALL(sum_strict(STREAM(0), RESULT(1)));
PROBLEM(sum_strict, .allowed = {.error = 1e-9});
