/* The peer and the problem of colour_blur.sk. Sizes: rows, columns, channels. */
#include "wide.h"

PEER(colour_blur) {
    const int height = size[0], width = size[1], channels = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, float, blurred);
    EACH_3D (y, height, x, width, c, channels) {
        float sum = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                sum += image[(clamp(y + dy, 0, height - 1) * width + clamp(x + dx, 0, width - 1)) *
                                 channels +
                             c];
        blurred[(y * width + x) * channels + c] = sum * (1.0f / 9);
    };
}

SIZES((32, 32, 3), (241, 321, 4), (1080, 1920, 3), (4000, 6000, 3));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1], size[2]), OUT(FLOAT, size[0], size[1], size[2]));
CALL(colour_blur(STREAM(0), STREAM(1)));
PROBLEM(colour_blur, .allowed = {.error = 1e-5});
