/* The peer and the problem of bilateral.sk. Sizes: height, width, radius. */
#include "wide.h"

PEER(bilateral) {
    const int height = size[0], width = size[1], radius = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, float, result);
    EACH_2D (i, height, j, width) {
        float sum = 0, weights = 0;
        for (int y = max(i - radius, 0); y <= min(i + radius, height - 1); y++)
            for (int x = max(j - radius, 0); x <= min(j + radius, width - 1); x++) {
                const float change = image[y * width + x] - image[i * width + j];
                const int squared = (x - j) * (x - j) + (y - i) * (y - i);
                const float weight = expf(-0.1f * (float)squared - 12 * change * change);
                sum += weight * image[y * width + x];
                weights += weight;
            }
        result[i * width + j] = sum / weights;
    };
}

SIZES((32, 48, 2), (101, 203, 3), (360, 640, 3), (4096, 4096, 3));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(FLOAT, size[0], size[1]));
CALL(bilateral(STREAM(0), size[2], 0.1f, 12, STREAM(1)));
PROBLEM(bilateral, .allowed = {.error = 1e-5});
