/* The peer and the problem of back_projection.sk. Sizes: the slice's side, views. */
#include "wide.h"

PEER(back_projection) {
    const int side = size[0], count = size[1], bins = 3 * side / 2;
    ARRAY(0, const float, views);
    ARRAY(1, const float2, directions);
    ARRAY(2, float, slice);
    EACH_2D (i, side, j, side) {
        const float x = (float)j - 0.5f * (float)side, y = (float)i - 0.5f * (float)side;
        float sum = 0;
        for (int a = 0; a < count; a++) {
            const float t = x * directions[a].x + y * directions[a].y + 0.5f * (float)bins;
            const int bin = (int)t;
            const float left = views[a * bins + bin], right = views[a * bins + bin + 1];
            sum += left + (t - (float)bin) * (right - left);
        }
        slice[i * side + j] = sum;
    };
}

FILL(fill_back_projection) {
    data_twiddles(data_numbers(SK_FLOAT2, (size_t)size[1], arrays[1]));
}

SIZES((48, 30), (131, 91), (320, 180), (2048, 360));
ARRAYS(IN(FLOAT, 0, 1, size[1], 3 * size[0] / 2), IN(FLOAT2, 0, 0, size[1]),
       OUT(FLOAT, size[0], size[0]));
CALL(back_projection(STREAM(0), STREAM(1), 0.5f * (float)size[0], STREAM(2)));
PROBLEM(back_projection, .allowed = {.error = 1e-4}, .fill = fill_back_projection);
