/* The peer and the problem of of_shorts.sk. */
#include "wide.h"

PEER(of_shorts) {
    ARRAY(0, const int16_t, a);
    ARRAY(1, int16_t, r);
    EACH (i, COUNTED) {
        r[i] = (int16_t)(a[i] - 2 * (i > 0 ? a[i - 1] : 0) + (i > 1 ? a[i - 2] : 0));
    };
}

FEATURE_SIZES();
ARRAYS(IN(SHORT, -8000, 8000, COUNTED), OUT(SHORT, COUNTED));
CALL(of_shorts(STREAM(0), STREAM(1)));
PROBLEM(of_shorts, .allowed = {0});
