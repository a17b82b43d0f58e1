/* The peer and the problem of cloud_in_cell.sk. Sizes: particles, the grid's side. */
#include "wide.h"

HELPER float cell_weight(int corner, float fraction) {
    return corner == 0 ? 1 - fraction : fraction;
}

PEER(cloud_in_cell) {
    const int count = size[0], n = size[1];
    ARRAY(0, const float3, position);
    ARRAY(1, const float, field);
    ARRAY(2, float, value);
    EACH (p, count) {
        const int x = (int)floorf(position[p].x), y = (int)floorf(position[p].y),
                  z = (int)floorf(position[p].z);
        const float fx = position[p].x - (float)x, fy = position[p].y - (float)y,
                    fz = position[p].z - (float)z;
        float sum = 0;
        COUNT (k, 2)
            COUNT (j, 2)
                COUNT (i, 2)
                    sum += cell_weight(i, fx) * cell_weight(j, fy) * cell_weight(k, fz) *
                           field[((z + k) % n * n + (y + j) % n) * n + (x + i) % n];
        value[p] = sum;
    };
}

SIZES((1000, 16), (30011, 37), (1 << 20, 128), (1 << 24, 256));
ARRAYS(IN(FLOAT3, 0, size[1], size[0]), IN(FLOAT, -1, 1, size[1], size[1], size[1]),
       OUT(FLOAT, size[0]));
CALL(cloud_in_cell(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(cloud_in_cell, .allowed = {.error = 1e-5});
