/* The peer and the problem of dilate.sk. Sizes: height, width, radius. */
#include "wide.h"

PEER(dilate) {
    const int height = size[0], width = size[1], radius = size[2];
    ARRAY(0, const uint8_t, image);
    ARRAY(1, uint8_t, result);
    EACH_2D (i, height, j, width) {
        int brightest = 0;
        for (int y = max(i - radius, 0); y <= min(i + radius, height - 1); y++)
            for (int x = max(j - radius, 0); x <= min(j + radius, width - 1); x++)
                brightest = max(brightest, (int)image[y * width + x]);
        result[i * width + j] = (uint8_t)brightest;
    };
}

SIZES((32, 48, 1), (301, 403, 2), (1080, 1920, 3), (4096, 4096, 4));
ARRAYS(IN(UCHAR, 0, 256, size[0], size[1]), OUT(UCHAR, size[0], size[1]));
CALL(dilate(STREAM(0), size[2], STREAM(1)));
PROBLEM(dilate, .allowed = {0});
