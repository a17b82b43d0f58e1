/* The peer and the problem of life.sk. Sizes: height, width. */
#include "wide.h"

PEER(life) {
    const int height = size[0], width = size[1];
    ARRAY(0, const uint8_t, cells);
    ARRAY(1, uint8_t, next);
    EACH_2D (y, height, x, width) {
        int count = 0;
        for (int dy = -1; dy <= 1; dy++)
            for (int dx = -1; dx <= 1; dx++)
                if (dx != 0 || dy != 0)
                    count += cells[(y + dy + height) % height * width + (x + dx + width) % width];
        next[y * width + x] = count == 3 || (count == 2 && cells[y * width + x] == 1);
    };
}

SIZES((50, 50), (301, 403), (2000, 2000), (10000, 10000));
ARRAYS(IN(UCHAR, 0, 1.5, size[0], size[1]), OUT(UCHAR, size[0], size[1]));
CALL(life(STREAM(0), STREAM(1)));
PROBLEM(life, .allowed = {0});
