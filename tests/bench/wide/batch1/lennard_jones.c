/* The peer and the problem of lennard_jones.sk. Sizes: atoms, neighbours. */
#include "wide.h"

PEER(lennard_jones) {
    const int n = size[0], count = size[1];
    ARRAY(0, const float3, positions);
    ARRAY(1, const int, neighbours);
    ARRAY(2, float3, force);
    EACH (i, n) {
        float fx = 0, fy = 0, fz = 0;
        for (int k = 0; k < count; k++) {
            const int j = neighbours[i * count + k];
            const float dx = positions[i].x - positions[j].x, dy = positions[i].y - positions[j].y,
                        dz = positions[i].z - positions[j].z;
            const float r2 = dx * dx + dy * dy + dz * dz;
            if (r2 < 2.5f * 2.5f) {
                const float s6 = 1 / (r2 * r2 * r2), f = 24 * s6 * (2 * s6 - 1) / r2;
                fx += f * dx;
                fy += f * dy;
                fz += f * dz;
            }
        }
        force[i].x = fx;
        force[i].y = fy;
        force[i].z = fz;
    };
}

/* Each run of 64 atoms is a shaken cube of 4 x 4 x 4, whose atoms list one another. */
FILL(fill_lennard_jones) {
    float3 *positions = (float3 *)arrays[0];
    int *neighbours = (int *)arrays[1];
    COUNT (i, size[0]) {
        positions[i].x += (float)(i & 3);
        positions[i].y += (float)(i >> 2 & 3);
        positions[i].z += (float)(i >> 4 & 3);
        const int others = min(size[0] - (i & ~63), 64) - 1;
        for (int *j = neighbours + i * size[1]; j < neighbours + (i + 1) * size[1]; j++)
            *j = (i & ~63) + ((i & 63) + 1 + *j % others) % (others + 1);
    }
}

SIZES((1000, 16), (10007, 27), (1 << 17, 48), (1 << 20, 48));
ARRAYS(IN(FLOAT3, -0.1, 0.1, size[0]), IN(INT, 0, 63, size[0], size[1]), OUT(FLOAT3, size[0]));
CALL(lennard_jones(STREAM(0), STREAM(1), 2.5f, STREAM(2)));
PROBLEM(lennard_jones, .allowed = {.error = 1e-4}, .fill = fill_lennard_jones);
