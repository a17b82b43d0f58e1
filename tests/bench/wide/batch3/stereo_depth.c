/* The peer and the problem of stereo_depth.sk. Sizes: height, width, shifts. */
#include "wide.h"

PEER(stereo_depth) {
    const int height = size[0], width = size[1], shifts = size[2];
    ARRAY(0, const uint8_t, left);
    ARRAY(1, const uint8_t, right);
    ARRAY(2, uint8_t, disparity);
    EACH_2D (i, height, j, width) {
        int best = 1 << 30, shift = 0;
        for (int d = 0; d < shifts; d++) {
            int cost = 0;
            for (int y = i - 2; y <= i + 2; y++)
                for (int x = j - 2; x <= j + 2; x++) {
                    const int start = clamp(y, 0, height - 1) * width;
                    cost += abs(left[start + clamp(x, 0, width - 1)] -
                                right[start + clamp(x - d, 0, width - 1)]);
                }
            if (cost < best) {
                best = cost;
                shift = d;
            }
        }
        disparity[i * width + j] = (uint8_t)shift;
    };
}

SIZES((32, 64, 8), (75, 151, 13), (240, 320, 32), (1080, 1920, 64));
ARRAYS(IN(UCHAR, 0, 256, size[0], size[1]), IN(UCHAR, 0, 256, size[0], size[1]),
       OUT(UCHAR, size[0], size[1]));
CALL(stereo_depth(STREAM(0), STREAM(1), size[2], STREAM(2)));
PROBLEM(stereo_depth, .allowed = {0});
