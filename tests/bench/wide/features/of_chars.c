/* The peer and the problem of of_chars.sk. */
#include "wide.h"

PEER(of_chars) {
    ARRAY(0, const int8_t, a);
    ARRAY(1, const int8_t, b);
    ARRAY(2, int8_t, r);
    EACH (i, COUNTED) {
        r[i] = (int8_t)clamp((a[i] * b[i] + 32) >> 6, -128, 127);
    };
}

FEATURE_SIZES();
ARRAYS(IN(CHAR, -128, 128, COUNTED), IN(CHAR, -128, 128, COUNTED), OUT(CHAR, COUNTED));
CALL(of_chars(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(of_chars, .allowed = {0});
