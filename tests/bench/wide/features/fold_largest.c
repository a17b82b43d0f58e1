/* The peer and the problem of fold_largest.sk. */
#include "wide.h"

PEER(fold_largest) {
    ARRAY(0, const float, a);
    ARRAY(1, const float, b);
    ARRAY(2, float, result);
    float r = 0;
    FOLD (i, COUNTED, max, r) {
        r = fmaxf(r, fabsf(a[i] - b[i]));
    };
    *result = r;
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, COUNTED), IN(FLOAT, 0, 1, COUNTED), VALUE(FLOAT));
CALL(fold_largest(STREAM(0), STREAM(1), RESULT(2)));
PROBLEM(fold_largest, .allowed = {0});
