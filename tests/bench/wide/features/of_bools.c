/* The peer and the problem of of_bools.sk. */
#include "wide.h"

PEER(of_bools) {
    ARRAY(0, const float, v);
    ARRAY(1, const bool, masked);
    ARRAY(2, bool, kept);
    EACH (i, COUNTED) {
        kept[i] = v[i] > 0.2f && v[i] < 0.7f && !masked[i];
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, 0, 1, COUNTED), IN(BOOL, 0, 2, COUNTED), OUT(BOOL, COUNTED));
CALL(of_bools(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(of_bools, .allowed = {0});
