/* The peer and the problem of filter_2d.sk. Sizes: height, width, radius. */
#include "wide.h"

PEER(filter_2d) {
    const int height = size[0], width = size[1], radius = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, const float, weights);
    ARRAY(2, float, result);
    EACH_2D (y, height, x, width) {
        float sum = 0;
        for (int dy = -radius; dy <= radius; dy++)
            for (int dx = -radius; dx <= radius; dx++)
                sum += weights[(dy + radius) * (2 * radius + 1) + dx + radius] *
                       image[clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)];
        result[y * width + x] = sum;
    };
}

SIZES((32, 48, 2), (301, 403, 3), (1080, 1920, 4), (4096, 4096, 5));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), IN(FLOAT, 0, 1, 2 * size[2] + 1, 2 * size[2] + 1),
       OUT(FLOAT, size[0], size[1]));
CALL(filter_2d(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(filter_2d, .allowed = {.error = 1e-5});
