/* The peer and the problem of of_longs.sk. */
#include "wide.h"

PEER(of_longs) {
    ARRAY(0, const int64_t, time);
    ARRAY(1, int, second);
    EACH (i, COUNTED) {
        second[i] = (int)(time[i] / 1000 % 86400);
    };
}

FEATURE_SIZES();
ARRAYS(IN(LONG, 0, 2e12, COUNTED), OUT(INT, COUNTED));
CALL(of_longs(STREAM(0), STREAM(1)));
PROBLEM(of_longs, .allowed = {0});
