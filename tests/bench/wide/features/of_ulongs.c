/* The peer and the problem of of_ulongs.sk. */
#include "wide.h"

PEER(of_ulongs) {
    ARRAY(0, uint64_t, key);
    EACH (i, COUNTED) {
        uint64_t k = (key[i] ^ key[i] >> 31) * 0x7fb5d329728ea185;
        k = (k ^ k >> 27) * 0x41dadef4bc2dd44d;
        key[i] = k ^ k >> 33;
    };
}

FEATURE_SIZES();
ARRAYS(IN_OUT(ULONG, 0, 1e18, COUNTED));
CALL(of_ulongs(STREAM(0)));
PROBLEM(of_ulongs, .allowed = {0});
