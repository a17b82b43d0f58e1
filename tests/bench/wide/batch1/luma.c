/* The peer and the problem of luma.sk. Size: pixels. */
#include "wide.h"

PEER(luma) {
    const int n = size[0];
    ARRAY(0, const uchar3, rgb);
    ARRAY(1, uint8_t, grey);
    EACH (i, n) {
        grey[i] = (uint8_t)((77 * rgb[i].x + 150 * rgb[i].y + 29 * rgb[i].z + 128) >> 8);
    };
}

SIZES((4096), (300007), (1 << 24), (1 << 26));
ARRAYS(IN(UCHAR3, 0, 256, size[0]), OUT(UCHAR, size[0]));
CALL(luma(STREAM(0), STREAM(1)));
PROBLEM(luma, .allowed = {0});
