/* The peer and the problem of hue.sk. Sizes: pixels. */
#include "wide.h"

PEER(hue) {
    ARRAY(0, const uchar3, pixels);
    ARRAY(1, float3, results);
    EACH (i, size[0]) {
        const float r = (float)pixels[i].x / 255, g = (float)pixels[i].y / 255,
                    b = (float)pixels[i].z / 255;
        const float high = fmaxf(r, fmaxf(g, b)), range = high - fminf(r, fminf(g, b));
        float3 hsv = {0, 0, high};
        if (range != 0) {
            hsv.y = range / high;
            hsv.x = 60 * (high == r   ? (g - b) / range
                          : high == g ? 2 + (b - r) / range
                                      : 4 + (r - g) / range);
            hsv.x += hsv.x < 0 ? 360.0f : 0.0f;
        }
        results[i] = hsv;
    };
}

SIZES((2000), (100003), (1920 * 1080), (1 << 25));
ARRAYS(IN(UCHAR3, 0, 255, size[0]), OUT(FLOAT3, size[0]));
CALL(hue(STREAM(0), STREAM(1)));
PROBLEM(hue, .allowed = {.error = 1e-4});
