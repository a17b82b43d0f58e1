/* The peer and the problem of local_deviation.sk. Sizes: height, width, radius. */
#include "wide.h"

PEER(local_deviation) {
    const int height = size[0], width = size[1], radius = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, float, deviation);
    EACH_2D (i, height, j, width) {
        float sum = 0, squares = 0;
        int count = 0;
        for (int y = i - radius; y <= i + radius; y++)
            for (int x = j - radius; x <= j + radius; x++)
                if (x >= 0 && x < width && y >= 0 && y < height) {
                    sum += image[y * width + x];
                    squares += image[y * width + x] * image[y * width + x];
                    count++;
                }
        deviation[i * width + j] =
            sqrtf(fmaxf(squares / (float)count - sum * sum / (float)(count * count), 0));
    };
}

SIZES((32, 48, 1), (201, 303, 2), (720, 1280, 3), (3000, 4000, 4));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[1]), OUT(FLOAT, size[0], size[1]));
CALL(local_deviation(STREAM(0), size[2], STREAM(1)));
PROBLEM(local_deviation, .allowed = {.error = 1e-4});
