/* The peer and the problem of depthwise.sk. Sizes: rows, columns, channels. */
#include "wide.h"

PEER(depthwise) {
    const int height = size[0], width = size[1], channels = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, const float, weights);
    ARRAY(2, float, result);
    EACH_3D (y, height, x, width, c, channels) {
        float sum = 0;
        COUNT (i, 3)
            COUNT (j, 3)
                if (y + i >= 1 && y + i <= height && x + j >= 1 && x + j <= width)
                    sum += image[((y + i - 1) * width + x + j - 1) * channels + c] *
                           weights[(i * 3 + j) * channels + c];
        result[(y * width + x) * channels + c] = fmaxf(sum, 0);
    };
}

SIZES((14, 14, 32), (57, 57, 72), (224, 224, 96), (1024, 1024, 96));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[1], size[2]), IN(FLOAT, -1, 1, 3, 3, size[2]),
       OUT(FLOAT, size[0], size[1], size[2]));
CALL(depthwise(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(depthwise, .allowed = {.error = 1e-5});
