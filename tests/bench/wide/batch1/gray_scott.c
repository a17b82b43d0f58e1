/* The peer and the problem of gray_scott.sk. Sizes: height, width. */
#include "wide.h"

PEER(gray_scott) {
    const int height = size[0], width = size[1];
    ARRAY(0, const float2, c);
    ARRAY(1, float2, next);
    EACH_2D (y, height, x, width) {
        const float2 here = c[y * width + x];
        const float2 left = c[y * width + (x == 0 ? width - 1 : x - 1)];
        const float2 right = c[y * width + (x == width - 1 ? 0 : x + 1)];
        const float2 up = c[(y == 0 ? height - 1 : y - 1) * width + x];
        const float2 down = c[(y == height - 1 ? 0 : y + 1) * width + x];
        const float rate = here.x * here.y * here.y;
        const float2 result = {here.x + 0.2f * (left.x + right.x + up.x + down.x - 4 * here.x) +
                                   0.04f * (1 - here.x) - rate,
                               here.y + 0.1f * (left.y + right.y + up.y + down.y - 4 * here.y) +
                                   rate - (0.04f + 0.06f) * here.y};
        next[y * width + x] = result;
    };
}

SIZES((48, 64), (301, 403), (2048, 2048), (4096, 4096));
ARRAYS(IN(FLOAT2, 0, 1, size[0], size[1]), OUT(FLOAT2, size[0], size[1]));
CALL(gray_scott(STREAM(0), (sk_float2){0.2f, 0.1f}, 0.04f, 0.06f, STREAM(1)));
PROBLEM(gray_scott, .allowed = {.error = 1e-5});
