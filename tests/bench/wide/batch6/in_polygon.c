/* The peer and the problem of in_polygon.sk. Sizes: points, corners. */
#include "wide.h"

PEER(in_polygon) {
    const int m = size[1];
    ARRAY(0, const float, points);
    ARRAY(1, const float, corners);
    ARRAY(2, uint8_t, results);
    EACH (p, size[0]) {
        const float x = points[2 * p], y = points[2 * p + 1];
        int inside = 0;
        COUNT (i, m) {
            const float *a = &corners[2 * i], *b = &corners[i + 1 < m ? 2 * i + 2 : 0];
            if ((a[1] > y) != (b[1] > y) && x < (b[0] - a[0]) * (y - a[1]) / (b[1] - a[1]) + a[0])
                inside = !inside;
        }
        results[p] = (uint8_t)inside;
    };
}

SIZES((1000, 6), (10007, 37), (1 << 17, 200), (1 << 22, 200));
ARRAYS(IN(FLOAT2, 0, 1, size[0]), IN(FLOAT2, 0, 1, size[1]), OUT(UCHAR, size[0]));
CALL(in_polygon(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(in_polygon, .allowed = {.outliers = 1e-3});
