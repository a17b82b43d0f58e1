/* The peer and the problem of valid_range.sk. Size: readings. */
#include "wide.h"

PEER(valid_range) {
    const int n = size[0];
    ARRAY(0, const int16_t, raw);
    ARRAY(1, const uint8_t, flags);
    ARRAY(2, float, lowest);
    ARRAY(3, float, highest);
    float low = 1e30f, high = -1e30f;
    FOLD_2 (i, n, min, low, max, high) {
        if ((flags[i] & 3) == 0) {
            low = fminf(low, (float)raw[i] * 0.002f + 280);
            high = fmaxf(high, (float)raw[i] * 0.002f + 280);
        }
    };
    *lowest = low;
    *highest = high;
}

SIZES((4000), (300007), (1 << 23), (1 << 26));
ARRAYS(IN(SHORT, -30000, 30000, size[0]), IN(UCHAR, 0, 1.2, size[0]), VALUE(FLOAT), VALUE(FLOAT));
CALL(valid_range(STREAM(0), STREAM(1), 0.002f, 280, RESULT(2), RESULT(3)));
PROBLEM(valid_range, .allowed = {.error = 1e-6});
