/* The peer and the problem of median.sk. Sizes: height, width. */
#include "wide.h"

PEER(median) {
    const int height = size[0], width = size[1];
    ARRAY(0, const uint16_t, image);
    ARRAY(1, uint16_t, result);
    EACH_2D (y, height, x, width) {
        int v[9];
        for (int dy = 0; dy < 3; dy++)
            for (int dx = 0; dx < 3; dx++)
                v[3 * dy + dx] = image[clamp(y + dy - 1, 0, height - 1) * width +
                                       clamp(x + dx - 1, 0, width - 1)];
        for (int i = 0; i < 5; i++)
            for (int j = i + 1; j < 9; j++) {
                const int low = min(v[i], v[j]);
                v[j] = max(v[i], v[j]);
                v[i] = low;
            }
        result[y * width + x] = (uint16_t)v[4];
    };
}

SIZES((48, 64), (301, 403), (1080, 1920), (8192, 8192));
ARRAYS(IN(USHORT, 0, 65536, size[0], size[1]), OUT(USHORT, size[0], size[1]));
CALL(median(STREAM(0), STREAM(1)));
PROBLEM(median, .allowed = {0});
