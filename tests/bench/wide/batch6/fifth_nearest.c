/* The peer and the problem of fifth_nearest.sk. Sizes: queries, points. */
#include "wide.h"

PEER(fifth_nearest) {
    const int n = size[0], m = size[1];
    ARRAY(0, const float, queries);
    ARRAY(1, const float, points);
    ARRAY(2, float, reach);
    EACH (q, n) {
        float best[5] = {1e30f, 1e30f, 1e30f, 1e30f, 1e30f};
        COUNT (i, m) {
            const float dx = points[2 * i] - queries[2 * q],
                        dy = points[2 * i + 1] - queries[2 * q + 1];
            const float d = dx * dx + dy * dy;
            if (d >= best[4])
                continue;
            int at = 4;
            for (; at > 0 && best[at - 1] > d; at--)
                best[at] = best[at - 1];
            best[at] = d;
        }
        reach[q] = best[4];
    };
}

SIZES((1000, 30), (3001, 333), (8192, 2000), (1 << 18, 2000));
ARRAYS(IN(FLOAT2, 0, 1, size[0]), IN(FLOAT2, 0, 1, size[1]), OUT(FLOAT, size[0]));
CALL(fifth_nearest(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(fifth_nearest, .allowed = {.error = 1e-5});
