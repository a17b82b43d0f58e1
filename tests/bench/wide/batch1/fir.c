/* The peer and the problem of fir.sk. Sizes: samples, taps. */
#include "wide.h"

PEER(fir) {
    const int n = size[0], count = size[1];
    ARRAY(0, const float, signal);
    ARRAY(1, const float, taps);
    ARRAY(2, float, filtered);
    EACH (i, n) {
        float sum = 0;
        for (int k = 0; k < min(count, i + 1); k++)
            sum += taps[k] * signal[i - k];
        filtered[i] = sum;
    };
}

SIZES((2048, 16), (100003, 37), (1 << 21, 64), (1 << 25, 64));
ARRAYS(IN(FLOAT, -1, 1, size[0]), IN(FLOAT, -1, 1, size[1]), OUT(FLOAT, size[0]));
CALL(fir(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(fir, .allowed = {.error = 1e-5});
