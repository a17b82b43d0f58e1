/* The peer and the problem of periodogram.sk. Sizes: frequencies, samples. */
#include "wide.h"

PEER(periodogram) {
    const int n = size[0], samples = size[1];
    ARRAY(0, const float, times);
    ARRAY(1, const float, values);
    ARRAY(2, const float, omega);
    ARRAY(3, float, power);
    EACH (i, n) {
        float re = 0, im = 0;
        for (int k = 0; k < samples; k++) {
            re += values[k] * cosf(omega[i] * times[k]);
            im += values[k] * sinf(omega[i] * times[k]);
        }
        power[i] = re * re + im * im;
    };
}

SIZES((1024, 32), (1001, 301), (4096, 1024), (1 << 18, 2048));
ARRAYS(IN(FLOAT, 0, 100, size[1]), IN(FLOAT, -1, 1, size[1]), IN(FLOAT, 0, 6, size[0]),
       OUT(FLOAT, size[0]));
CALL(periodogram(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(periodogram, .allowed = {.error = 1e-4});
