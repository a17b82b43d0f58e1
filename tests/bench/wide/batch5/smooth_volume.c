/* The peer and the problem of smooth_volume.sk. Size: the side. */
#include "wide.h"

HELPER int around(int index, int n) {
    return index < 0 ? index + n : index >= n ? index - n : index;
}

PEER(smooth_volume) {
    const int n = size[0];
    ARRAY(0, const float, u);
    ARRAY(1, float, smooth);
    EACH_3D (z, n, y, n, x, n) {
        float sum = 0;
        for (int dz = -1; dz <= 1; dz++)
            for (int dy = -1; dy <= 1; dy++)
                for (int dx = -1; dx <= 1; dx++)
                    sum += u[(around(z + dz, n) * n + around(y + dy, n)) * n + around(x + dx, n)] /
                           (float)(8 << (dx * dx + dy * dy + dz * dz));
        smooth[(z * n + y) * n + x] = sum;
    };
}

SIZES((12), (45), (160), (320));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[0], size[0]), OUT(FLOAT, size[0], size[0], size[0]));
CALL(smooth_volume(STREAM(0), STREAM(1)));
PROBLEM(smooth_volume, .allowed = {.error = 1e-5});
