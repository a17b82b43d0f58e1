/* The peer and the problem of haar.sk. Sizes: rows, half the columns. */
#include "wide.h"

PEER(haar) {
    const int half = size[1];
    ARRAY(0, const float, image);
    ARRAY(1, float, mean);
    ARRAY(2, float, detail);
    EACH_2D (y, size[0], x, half) {
        const int i = y * half + x;
        mean[i] = (image[2 * i] + image[2 * i + 1]) / 2;
        detail[i] = (image[2 * i] - image[2 * i + 1]) / 2;
    };
}

SIZES((64, 32), (301, 201), (2048, 1024), (8192, 4096));
ARRAYS(IN(FLOAT, 0, 1, size[0], 2 * size[1]), OUT(FLOAT, size[0], size[1]),
       OUT(FLOAT, size[0], size[1]));
CALL(haar(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(haar, .allowed = {.error = 1e-6});
