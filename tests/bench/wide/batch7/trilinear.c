/* The peer and the problem of trilinear.sk. Sizes: points, the side of the volume. */
#include "wide.h"

PEER(trilinear) {
    const int n = size[1];
    ARRAY(0, const float, volume);
    ARRAY(1, const float3, points);
    ARRAY(2, float, samples);
    EACH (p, size[0]) {
        const float3 at = points[p];
        const int x = (int)at.x, y = (int)at.y, z = (int)at.z;
        const float u = at.x - (float)x, v = at.y - (float)y, w = at.z - (float)z;
        float sum = 0;
        COUNT (dz, 2)
            COUNT (dy, 2)
                COUNT (dx, 2)
                    sum += volume[((z + dz) * n + y + dy) * n + x + dx] * (dx ? u : 1 - u) *
                           (dy ? v : 1 - v) * (dz ? w : 1 - w);
        samples[p] = sum;
    };
}

SIZES((1000, 16), (50021, 41), (1 << 20, 100), (1 << 24, 200));
ARRAYS(IN(FLOAT, 0, 1, size[1], size[1], size[1]), IN(FLOAT3, 0, size[1] - 1.01, size[0]),
       OUT(FLOAT, size[0]));
CALL(trilinear(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(trilinear, .allowed = {.error = 1e-5});
