/* The peer and the problem of channel_gamma.sk. Sizes: pixels, channels. */
#include "wide.h"

PEER(channel_gamma) {
    const int n = size[0], channels = size[1];
    ARRAY(0, const float, pixels);
    ARRAY(1, const float, gains);
    ARRAY(2, const float, exponents);
    ARRAY(3, float, corrected);
    EACH_2D (i, n, c, channels) {
        corrected[i * channels + c] = gains[c] * powf(pixels[i * channels + c], exponents[c]);
    };
}

SIZES((1000, 3), (30011, 5), (1 << 20, 3), (1 << 24, 3));
ARRAYS(IN(FLOAT, 0.01, 1, size[0], size[1]), IN(FLOAT, 0.5, 2, size[1]),
       IN(FLOAT, 0.4, 2.4, size[1]), OUT(FLOAT, size[0], size[1]));
CALL(channel_gamma(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(channel_gamma, .allowed = {.error = 1e-5});
