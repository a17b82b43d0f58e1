/* The peer and the problem of transpose.sk. Sizes: the result's rows, columns. */
#include "wide.h"

PEER(transpose) {
    const int height = size[0], width = size[1];
    ARRAY(0, const float, a);
    ARRAY(1, float, t);
    EACH_2D (y, height, x, width) {
        t[y * width + x] = a[x * height + y];
    };
}

SIZES((48, 64), (501, 703), (2048, 2048), (4096, 8192));
ARRAYS(IN(FLOAT, 0, 1, size[1], size[0]), OUT(FLOAT, size[0], size[1]));
CALL(transpose(STREAM(0), STREAM(1)));
PROBLEM(transpose, .allowed = {0});
