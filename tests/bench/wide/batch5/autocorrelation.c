/* The peer and the problem of autocorrelation.sk. Sizes: lags, products for each. */
#include "wide.h"

PEER(autocorrelation) {
    const int lags = size[0], n = size[1];
    ARRAY(0, const float, signal);
    ARRAY(1, float, correlation);
    EACH (lag, lags) {
        float sum = 0;
        COUNT (i, n)
            sum += signal[i] * signal[i + lag];
        correlation[lag] = sum / (float)n;
    };
}

SIZES((64, 200), (501, 3001), (4096, 20000), (100000, 50000));
ARRAYS(IN(FLOAT, -1, 1, size[0] + size[1]), OUT(FLOAT, size[0]));
CALL(autocorrelation(STREAM(0), STREAM(1)));
PROBLEM(autocorrelation, .allowed = {.error = 1e-3});
