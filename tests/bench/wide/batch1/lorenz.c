/* The peer and the problem of lorenz.sk. Sizes: systems, steps. */
#include "wide.h"

HELPER double3 lorenz_slope(double x, double y, double z) {
    const double3 slope = {10 * (y - x), x * (28 - z) - y, x * y - 8.0 / 3 * z};
    return slope;
}

PEER(lorenz) {
    const int n = size[0], steps = size[1];
    const double h = 1.0 / steps;
    ARRAY(0, const double3, start);
    ARRAY(1, double3, end);
    EACH (i, n) {
        double x = start[i].x, y = start[i].y, z = start[i].z;
        for (int step = 0; step < steps; step++) {
            const double3 a = lorenz_slope(x, y, z);
            const double3 b = lorenz_slope(x + h / 2 * a.x, y + h / 2 * a.y, z + h / 2 * a.z);
            const double3 c = lorenz_slope(x + h / 2 * b.x, y + h / 2 * b.y, z + h / 2 * b.z);
            const double3 d = lorenz_slope(x + h * c.x, y + h * c.y, z + h * c.z);
            x += h / 6 * (a.x + 2 * b.x + 2 * c.x + d.x);
            y += h / 6 * (a.y + 2 * b.y + 2 * c.y + d.y);
            z += h / 6 * (a.z + 2 * b.z + 2 * c.z + d.z);
        }
        end[i].x = x;
        end[i].y = y;
        end[i].z = z;
    };
}

SIZES((1000, 50), (3001, 77), (1 << 14, 100), (1 << 20, 200));
ARRAYS(IN(DOUBLE3, 1, 10, size[0]), OUT(DOUBLE3, size[0]));
CALL(lorenz(size[1], 1.0 / size[1], STREAM(0), STREAM(1)));
PROBLEM(lorenz, .allowed = {.error = 1e-9});
