/* The peer and the problem of wrap_on_data.sk. */
#include "wide.h"

PEER(wrap_on_data) {
    const int n = GIVEN(600);
    ARRAY(0, const float, wave);
    ARRAY(1, const float, phase);
    ARRAY(2, float, r);
    EACH (i, COUNTED) {
        const int k = (int)floorf(phase[i]);
        r[i] = wave[k % n] + (phase[i] - (float)k) * (wave[(k + 1) % n] - wave[k % n]);
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT, -1, 1, GIVEN(600)), IN(FLOAT, 0, 1e4, COUNTED), OUT(FLOAT, COUNTED));
CALL(wrap_on_data(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(wrap_on_data, .allowed = {.error = 1e-5});
