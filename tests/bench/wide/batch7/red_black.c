/* The peer and the problem of red_black.sk. Sizes: rows, columns, colour. */
#include "wide.h"

PEER(red_black) {
    const int height = size[0], width = size[1], colour = size[2];
    ARRAY(0, const double, u);
    ARRAY(1, const double, f);
    ARRAY(2, double, next);
    EACH_2D (y, height, x, width) {
        const int i = y * width + x;
        if ((x + y) % 2 == colour && x > 0 && y > 0 && x < width - 1 && y < height - 1)
            next[i] = (u[i - width] + u[i + width] + u[i - 1] + u[i + 1] - f[i]) / 4;
        else
            next[i] = u[i];
    };
}

SIZES((65, 65, 1), (513, 513, 1), (2049, 2049, 1), (8193, 8193, 1));
ARRAYS(IN(DOUBLE, 0, 1, size[0], size[1]), IN(DOUBLE, 0, 1, size[0], size[1]),
       OUT(DOUBLE, size[0], size[1]));
CALL(red_black(STREAM(0), STREAM(1), size[2], STREAM(2)));
PROBLEM(red_black, .allowed = {.error = 1e-12});
