/* The peer and the problem of audio_mix.sk. Sizes: frames, the two gains. */
#include "wide.h"

PEER(audio_mix) {
    const int n = size[0], gain_a = size[1], gain_b = size[2];
    ARRAY(0, const short2, a);
    ARRAY(1, const short2, b);
    ARRAY(2, short2, mixed);
    EACH (i, n) {
        const short2 p = a[i], q = b[i];
        const short2 sum = {(int16_t)clamp((p.x * gain_a + q.x * gain_b) >> 8, -32768, 32767),
                            (int16_t)clamp((p.y * gain_a + q.y * gain_b) >> 8, -32768, 32767)};
        mixed[i] = sum;
    };
}

SIZES((1024, 200, 180), (44101, 200, 180), (1 << 23, 200, 180), (1 << 25, 200, 180));
ARRAYS(IN(SHORT2, -32768, 32767, size[0]), IN(SHORT2, -32768, 32767, size[0]),
       OUT(SHORT2, size[0]));
CALL(audio_mix(STREAM(0), STREAM(1), size[1], size[2], STREAM(2)));
PROBLEM(audio_mix, .allowed = {0});
