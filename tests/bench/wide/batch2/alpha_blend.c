/* The peer and the problem of alpha_blend.sk. Size: pixels. */
#include "wide.h"

PEER(alpha_blend) {
    const int n = size[0];
    ARRAY(0, const uchar4, front);
    ARRAY(1, const uchar4, back);
    ARRAY(2, uchar4, result);
    EACH (i, n) {
        const uchar4 f = front[i], b = back[i];
        const int rest = 255 - f.w;
        const uchar4 blend = {(uint8_t)((f.x * f.w + b.x * rest + 127) / 255),
                              (uint8_t)((f.y * f.w + b.y * rest + 127) / 255),
                              (uint8_t)((f.z * f.w + b.z * rest + 127) / 255),
                              (uint8_t)(f.w + (b.w * rest + 127) / 255)};
        result[i] = blend;
    };
}

SIZES((4096), (120011), (3840 * 2160), (1 << 25));
ARRAYS(IN(UCHAR4, 0, 256, size[0]), IN(UCHAR4, 0, 256, size[0]), OUT(UCHAR4, size[0]));
CALL(alpha_blend(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(alpha_blend, .allowed = {0});
