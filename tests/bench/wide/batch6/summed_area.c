/* The peer and the problem of summed_area.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(summed_area) {
    const int width = size[1];
    ARRAY(0, const int, start);
    ARRAY(1, const uint8_t, image);
    ARRAY(2, int, sums);
    EACH (y, size[0]) {
        int sum = start[y];
        COUNT (x, width) {
            sum += image[y * width + x];
            sums[y * width + x] = sum;
        }
    };
}

SIZES((64, 64), (481, 641), (2160, 3840), (8192, 8192));
ARRAYS(IN(INT, 0, 9, size[0]), IN(UCHAR, 0, 256, size[0], size[1]), OUT(INT, size[0], size[1]));
CALL(summed_area(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(summed_area, .allowed = {0});
