/* The peer and the problem of demosaic.sk. Sizes: height, width. */
#include "wide.h"

HELPER float3 colour_of(float red, float green, float blue) {
    const float3 colour = {red, green, blue};
    return colour;
}

PEER(demosaic) {
    const int height = size[0], width = size[1];
    ARRAY(0, const uint16_t, raw);
    ARRAY(1, float3, colour);
    EACH_2D (y, height, x, width) {
        const uint16_t *up = raw + max(y - 1, 0) * width, *mid = raw + y * width;
        const uint16_t *down = raw + min(y + 1, height - 1) * width;
        const int l = max(x - 1, 0), r = min(x + 1, width - 1);
        const float own = mid[x], across = 0.5f * (float)(mid[l] + mid[r]);
        const float along = 0.5f * (float)(up[x] + down[x]);
        const float corners = 0.25f * (float)(up[l] + up[r] + down[l] + down[r]);
        const float sides = 0.5f * (across + along);
        if (y % 2 == 0)
            colour[y * width + x] =
                x % 2 == 0 ? colour_of(own, sides, corners) : colour_of(across, own, along);
        else
            colour[y * width + x] =
                x % 2 == 0 ? colour_of(along, own, across) : colour_of(corners, sides, own);
    };
}

SIZES((48, 64), (601, 803), (2000, 3000), (6000, 8000));
ARRAYS(IN(USHORT, 0, 4096, size[0], size[1]), OUT(FLOAT3, size[0], size[1]));
CALL(demosaic(STREAM(0), STREAM(1)));
PROBLEM(demosaic, .allowed = {.error = 1e-6});
