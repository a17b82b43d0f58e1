/* The peer and the problem of of_uints.sk. */
#include "wide.h"

PEER(of_uints) {
    ARRAY(0, const uint32_t, table);
    ARRAY(1, const uint8_t, next);
    ARRAY(2, uint32_t, state);
    EACH (i, COUNTED) {
        state[i] = table[(state[i] ^ next[i]) & 255] ^ state[i] >> 8;
    };
}

FEATURE_SIZES();
ARRAYS(IN(UINT, 0, 4e9, 256), IN(UCHAR, 0, 256, COUNTED), IN_OUT(UINT, 0, 4e9, COUNTED));
CALL(of_uints(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(of_uints, .allowed = {0});
