/* The peer and the problem of rotate.sk. Sizes: height, width, degrees. */
#include "wide.h"

HELPER float pixel_or_zero(const float *image, int height, int width, int y, int x) {
    return x >= 0 && x < width && y >= 0 && y < height ? image[y * width + x] : 0;
}

PEER(rotate) {
    const int height = size[0], width = size[1];
    const float c = cosf((float)size[2] * 0.01745329f), s = sinf((float)size[2] * 0.01745329f);
    const float cx = 0.5f * (float)width, cy = 0.5f * (float)height;
    ARRAY(0, const float, image);
    ARRAY(1, float, result);
    EACH_2D (i, height, j, width) {
        const float dx = (float)j - cx, dy = (float)i - cy;
        const float u = cx + c * dx - s * dy, v = cy + s * dx + c * dy;
        const int x = (int)floorf(u), y = (int)floorf(v);
        const float a = u - (float)x, b = v - (float)y;
        const float top = (1 - a) * pixel_or_zero(image, height, width, y, x) +
                          a * pixel_or_zero(image, height, width, y, x + 1);
        const float bottom = (1 - a) * pixel_or_zero(image, height, width, y + 1, x) +
                             a * pixel_or_zero(image, height, width, y + 1, x + 1);
        result[i * width + j] = top + b * (bottom - top);
    };
}

SIZES((48, 64, 20), (301, 403, 20), (1536, 2048, 20), (4096, 8192, 20));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(FLOAT, size[0], size[1]));
CALL(rotate(STREAM(0), (float)size[2] * 0.01745329f, STREAM(1)));
PROBLEM(rotate, .allowed = {.error = 5e-3});
