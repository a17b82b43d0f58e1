/* The peer and the problem of of_ushorts.sk. */
#include "wide.h"

PEER(of_ushorts) {
    const int gain = GIVEN(300);
    ARRAY(0, const uint16_t, raw);
    ARRAY(1, const uint16_t, dark);
    ARRAY(2, uint16_t, r);
    EACH (i, COUNTED) {
        r[i] = (uint16_t)(raw[i] > dark[i] ? min((raw[i] - dark[i]) * gain / 256, 65535) : 0);
    };
}

FEATURE_SIZES();
ARRAYS(IN(USHORT, 0, 65536, COUNTED), IN(USHORT, 0, 9000, COUNTED), OUT(USHORT, COUNTED));
CALL(of_ushorts(STREAM(0), STREAM(1), GIVEN(300), STREAM(2)));
PROBLEM(of_ushorts, .allowed = {0});
