/* The peer and the problem of coulomb_map.sk. Sizes: the grid's side, atoms. */
#include "wide.h"

PEER(coulomb_map) {
    const int n = size[0], count = size[1];
    const float spacing = 1 / (float)n;
    ARRAY(0, const float4, atoms);
    ARRAY(1, float, volts);
    EACH_3D (z, n, y, n, x, n) {
        float sum = 0;
        COUNT (a, count) {
            const float4 atom = atoms[a];
            const float dx = spacing * (float)x - atom.x, dy = spacing * (float)y - atom.y;
            const float dz = spacing * (float)z - atom.z;
            sum += atom.w * RSQRT(dx * dx + dy * dy + dz * dz + 0.01f);
        }
        volts[(z * n + y) * n + x] = sum;
    };
}

SIZES((12, 20), (27, 101), (48, 500), (160, 1000));
ARRAYS(IN(FLOAT4, 0, 1, size[1]), OUT(FLOAT, size[0], size[0], size[0]));
CALL(coulomb_map(STREAM(0), 1 / (float)size[0], STREAM(1)));
PROBLEM(coulomb_map, .allowed = {.error = 1e-4});
