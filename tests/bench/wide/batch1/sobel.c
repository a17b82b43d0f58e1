/* The peer and the problem of sobel.sk. Sizes: height, width. */
#include "wide.h"

PEER(sobel) {
    const int height = size[0], width = size[1];
    ARRAY(0, const uint8_t, image);
    ARRAY(1, uint8_t, edges);
    EACH_2D (y, height, x, width) {
        const uint8_t *up = image + max(y - 1, 0) * width, *mid = image + y * width;
        const uint8_t *down = image + min(y + 1, height - 1) * width;
        const int l = max(x - 1, 0), r = min(x + 1, width - 1);
        const int gx = up[r] + 2 * mid[r] + down[r] - up[l] - 2 * mid[l] - down[l];
        const int gy = down[l] + 2 * down[x] + down[r] - up[l] - 2 * up[x] - up[r];
        edges[y * width + x] = (uint8_t)min(abs(gx) + abs(gy), 255);
    };
}

SIZES((48, 64), (601, 803), (2160, 3840), (8192, 16384));
ARRAYS(IN(UCHAR, 100, 160, size[0], size[1]), OUT(UCHAR, size[0], size[1]));
CALL(sobel(STREAM(0), STREAM(1)));
PROBLEM(sobel, .allowed = {0});
