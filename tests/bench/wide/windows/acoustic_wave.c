/* The peer and the problem of acoustic_wave.sk. Size: the side. */
#include "wide.h"

PEER(acoustic_wave) {
    const int n = size[0];
    ARRAY(0, const float, u);
    ARRAY(1, float, laplacian);
    EACH_3D (z, n, y, n, x, n) {
        const float weights[] = {-8.5416667f, 1.6f, -0.2f, 0.025396825f, -0.0017857143f};
        const int row = (z * n + y) * n;
        float sum = weights[0] * u[row + x];
        for (int r = 1; r <= 4; r++)
            sum += weights[r] *
                   (u[row + max(x - r, 0)] + u[row + min(x + r, n - 1)] +
                    u[(z * n + max(y - r, 0)) * n + x] + u[(z * n + min(y + r, n - 1)) * n + x] +
                    u[(max(z - r, 0) * n + y) * n + x] + u[(min(z + r, n - 1) * n + y) * n + x]);
        laplacian[row + x] = sum;
    };
}

SIZES((16), (53), (200), (384));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[0], size[0]), OUT(FLOAT, size[0], size[0], size[0]));
CALL(acoustic_wave(STREAM(0), STREAM(1)));
PROBLEM(acoustic_wave, .allowed = {.error = 1e-5});
