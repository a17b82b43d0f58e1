/* The peer and the problem of shallow_water.sk. Sizes: height, width. */
#include "wide.h"

HELPER float momentum_flux(float depth, float momentum) {
    return momentum * momentum / depth + 0.5f * 9.81f * depth * depth;
}

PEER(shallow_water) {
    const int height = size[0], width = size[1];
    const float c = 0.5f * 0.05f;
    ARRAY(0, const float3, q);
    ARRAY(1, float3, next);
    EACH_2D (y, height, x, width) {
        const float3 w = q[y * width + max(x - 1, 0)], e = q[y * width + min(x + 1, width - 1)];
        const float3 s = q[max(y - 1, 0) * width + x], n = q[min(y + 1, height - 1) * width + x];
        float3 *cell = next + y * width + x;
        cell->x = 0.25f * (w.x + e.x + s.x + n.x) - c * (e.y - w.y + n.z - s.z);
        cell->y = 0.25f * (w.y + e.y + s.y + n.y) -
                  c * (momentum_flux(e.x, e.y) - momentum_flux(w.x, w.y) + n.y * n.z / n.x -
                       s.y * s.z / s.x);
        cell->z = 0.25f * (w.z + e.z + s.z + n.z) -
                  c * (e.y * e.z / e.x - w.y * w.z / w.x + momentum_flux(n.x, n.z) -
                       momentum_flux(s.x, s.z));
    };
}

SIZES((32, 48), (301, 403), (1500, 2000), (4096, 4096));
ARRAYS(IN(FLOAT3, 1, 2, size[0], size[1]), OUT(FLOAT3, size[0], size[1]));
CALL(shallow_water(STREAM(0), 0.05f, STREAM(1)));
PROBLEM(shallow_water, .allowed = {.error = 1e-5});
