/* The peer and the problem of of_ints.sk. */
#include "wide.h"

PEER(of_ints) {
    const int width = GIVEN(1000);
    ARRAY(0, const int, key);
    ARRAY(1, int2, place);
    EACH (i, COUNTED) {
        place[i].x = key[i] / width;
        place[i].y = key[i] % width;
    };
}

FEATURE_SIZES();
ARRAYS(IN(INT, 0, 1e9, COUNTED), OUT(INT2, COUNTED));
CALL(of_ints(STREAM(0), GIVEN(1000), STREAM(1)));
PROBLEM(of_ints, .allowed = {0});
