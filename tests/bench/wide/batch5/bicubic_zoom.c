/* The peer and the problem of bicubic_zoom.sk. Sizes: the image's height and width, which grow by a
 * half. */
#include "wide.h"

HELPER float spline(float t, float a, float b, float c, float d) {
    return b + 0.5f * t * (c - a + t * (2 * a - 5 * b + 4 * c - d + t * (3 * (b - c) + d - a)));
}

PEER(bicubic_zoom) {
    const int height = size[0], width = size[1], columns = 3 * width / 2;
    ARRAY(0, const float, image);
    ARRAY(1, float, result);
    EACH_2D (i, 3 * height / 2, k, columns) {
        const float u = 2.0f / 3 * (float)k, v = 2.0f / 3 * (float)i;
        const int x = (int)u, y = (int)v;
        float rows[4];
        COUNT (j, 4) {
            const int row = clamp(y + j - 1, 0, height - 1) * width;
            rows[j] =
                spline(u - (float)x, image[row + clamp(x - 1, 0, width - 1)],
                       image[row + clamp(x, 0, width - 1)], image[row + clamp(x + 1, 0, width - 1)],
                       image[row + clamp(x + 2, 0, width - 1)]);
        }
        result[i * columns + k] = spline(v - (float)y, rows[0], rows[1], rows[2], rows[3]);
    };
}

SIZES((24, 32), (201, 303), (720, 1280), (3000, 4000));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(FLOAT, 3 * size[0] / 2, 3 * size[1] / 2));
CALL(bicubic_zoom(STREAM(0), 2.0f / 3, STREAM(1)));
PROBLEM(bicubic_zoom, .allowed = {.error = 1e-3});
