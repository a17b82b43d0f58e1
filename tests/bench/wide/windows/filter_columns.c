/* The peer and the problem of filter_columns.sk. Sizes: height, width, taps. */
#include "wide.h"

PEER(filter_columns) {
    const int height = size[0], width = size[1], taps = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, const float, weights);
    ARRAY(2, float, result);
    EACH_2D (y, height, x, width) {
        float sum = 0;
        for (int k = 0; k < taps; k++)
            sum += weights[k] * image[clamp(y + k - taps / 2, 0, height - 1) * width + x];
        result[y * width + x] = sum;
    };
}

SIZES((32, 48, 5), (301, 403, 11), (1080, 1920, 17), (4096, 4096, 25));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), IN(FLOAT, 0, 1, size[2]), OUT(FLOAT, size[0], size[1]));
CALL(filter_columns(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(filter_columns, .allowed = {.error = 1e-5});
