/* The peer and the problem of video_to_rgb.sk. Sizes: height, width. */
#include "wide.h"

PEER(video_to_rgb) {
    const int height = size[0], width = size[1], half = (width + 1) / 2;
    ARRAY(0, const uint8_t, luma);
    ARRAY(1, const uchar2, chroma);
    ARRAY(2, uchar3, rgb);
    EACH_2D (i, height, j, width) {
        const uchar2 c = chroma[i / 2 * half + j / 2];
        const int y = 298 * (luma[i * width + j] - 16) + 128, u = c.x - 128, v = c.y - 128;
        rgb[i * width + j].x = (uint8_t)clamp((y + 409 * v) >> 8, 0, 255);
        rgb[i * width + j].y = (uint8_t)clamp((y - 100 * u - 208 * v) >> 8, 0, 255);
        rgb[i * width + j].z = (uint8_t)clamp((y + 516 * u) >> 8, 0, 255);
    };
}

SIZES((48, 64), (301, 403), (2160, 3840), (8192, 8192));
ARRAYS(IN(UCHAR, 16, 236, size[0], size[1]),
       IN(UCHAR2, 16, 241, (size[0] + 1) / 2, (size[1] + 1) / 2), OUT(UCHAR3, size[0], size[1]));
CALL(video_to_rgb(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(video_to_rgb, .allowed = {0});
