/* The peer and the problem of max_pool.sk. Sizes: channels, the output's side. */
#include "wide.h"

PEER(max_pool) {
    const int channels = size[0], n = size[1], side = 2 * n;
    ARRAY(0, const float, input);
    ARRAY(1, float, output);
    EACH_3D (z, channels, y, n, x, n) {
        float most = -1e30f;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                most = fmaxf(most, input[(z * side + clamp(2 * y + dy, 0, side - 1)) * side +
                                         clamp(2 * x + dx, 0, side - 1)]);
        output[(z * n + y) * n + x] = most;
    };
}

SIZES((4, 16), (19, 37), (256, 56), (4096, 56));
ARRAYS(IN(FLOAT, -1, 1, size[0], 2 * size[1], 2 * size[1]), OUT(FLOAT, size[0], size[1], size[1]));
CALL(max_pool(STREAM(0), STREAM(1)));
PROBLEM(max_pool, .allowed = {0});
