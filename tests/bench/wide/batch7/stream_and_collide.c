/* The peer and the problem of stream_and_collide.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(stream_and_collide) {
    const int height = size[0], width = size[1];
    ARRAY(0, const float, old);
    ARRAY(1, float, next);
    EACH_2D (y, height, x, width) {
        const int vx[9] = {0, 1, 0, -1, 0, 1, -1, -1, 1}, vy[9] = {0, 0, 1, 0, -1, 1, 1, -1, -1};
        float f[9], density = 0, ux = 0, uy = 0;
        COUNT (q, 9) {
            f[q] =
                old[((y - vy[q] + height) % height * width + (x - vx[q] + width) % width) * 9 + q];
            density += f[q];
            ux += f[q] * (float)vx[q];
            uy += f[q] * (float)vy[q];
        }
        ux /= density;
        uy /= density;
        COUNT (q, 9) {
            const float weight = q == 0 ? 4.0f / 9 : q < 5 ? 1.0f / 9 : 1.0f / 36;
            const float along = 3 * ((float)vx[q] * ux + (float)vy[q] * uy);
            const float settled =
                weight * density * (1 + along + along * along / 2 - 1.5f * (ux * ux + uy * uy));
            next[(y * width + x) * 9 + q] = f[q] + 1.2f * (settled - f[q]);
        }
    };
}

SIZES((32, 48), (201, 301), (1024, 1024), (4096, 4096));
ARRAYS(IN(TYPE_cell, 0.1, 0.2, size[0], size[1]), OUT(TYPE_cell, size[0], size[1]));
CALL(stream_and_collide(STREAM(0), STREAM(1)));
PROBLEM(stream_and_collide, .allowed = {.error = 1e-5});
