/* The peer and the problem of template_match.sk. Sizes: the result's height and width, and the
 * pattern's side. */
#include "wide.h"

PEER(template_match) {
    const int height = size[0], width = size[1], side = size[2];
    ARRAY(0, const float, image);
    ARRAY(1, const float, pattern);
    ARRAY(2, float, mismatch);
    EACH_2D (y, height, x, width) {
        float sum = 0;
        COUNT (j, side)
            COUNT (i, side) {
                const float difference =
                    image[(y + j) * (width + side - 1) + x + i] - pattern[j * side + i];
                sum += difference * difference;
            }
        mismatch[y * width + x] = sum;
    };
}

SIZES((32, 48, 4), (101, 203, 7), (480, 640, 16), (2025, 2025, 24));
ARRAYS(IN(FLOAT, 0, 1, size[0] + size[2] - 1, size[1] + size[2] - 1),
       IN(FLOAT, 0, 1, size[2], size[2]), OUT(FLOAT, size[0], size[1]));
CALL(template_match(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(template_match, .allowed = {.error = 1e-5});
