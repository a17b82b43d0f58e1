/* The peer and the problem of frame_difference.sk. Size: pixels. */
#include "wide.h"

PEER(frame_difference) {
    const int n = size[0];
    ARRAY(0, const uint8_t, a);
    ARRAY(1, const uint8_t, b);
    ARRAY(2, int64_t, result);
    int64_t total = 0;
    FOLD (i, n, +, total) {
        total += abs(a[i] - b[i]);
    };
    *result = total;
}

SIZES((4096), (500009), (1 << 25), (1 << 27));
ARRAYS(IN(UCHAR, 0, 256, size[0]), IN(UCHAR, 0, 256, size[0]), VALUE(LONG));
CALL(frame_difference(STREAM(0), STREAM(1), RESULT(2)));
PROBLEM(frame_difference, .allowed = {0});
