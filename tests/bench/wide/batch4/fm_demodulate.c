/* The peer and the problem of fm_demodulate.sk. Size: samples. */
#include "wide.h"

PEER(fm_demodulate) {
    const int n = size[0];
    ARRAY(0, const float2, signal);
    ARRAY(1, float, sound);
    EACH (i, n) {
        const float2 now = signal[i], before = signal[max(i - 1, 0)];
        sound[i] =
            0.5f * atan2f(now.y * before.x - now.x * before.y, now.x * before.x + now.y * before.y);
    };
}

/* A carrier whose frequency follows a tone, on top of the noise. */
FILL(fill_fm_demodulate) {
    float2 *signal = (float2 *)arrays[0];
    COUNT (i, size[0]) {
        const double phase = 40 * sin(0.05 * i);
        signal[i].x += (float)cos(phase);
        signal[i].y += (float)sin(phase);
    }
}

SIZES((2048), (100003), (1 << 22), (1 << 25));
ARRAYS(IN(FLOAT2, -0.1, 0.1, size[0]), OUT(FLOAT, size[0]));
CALL(fm_demodulate(STREAM(0), 0.5f, STREAM(1)));
PROBLEM(fm_demodulate, .allowed = {.error = 1e-5}, .fill = fill_fm_demodulate);
