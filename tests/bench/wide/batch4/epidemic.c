/* The peer and the problem of epidemic.sk. Sizes: scenarios, steps. */
#include "wide.h"

PEER(epidemic) {
    const int n = size[0], steps = size[1];
    const double dt = 0.5;
    ARRAY(0, const double, contact);
    ARRAY(1, const double, recovery);
    ARRAY(2, double, peak);
    ARRAY(3, double, reached);
    EACH (k, n) {
        double s = 0.999, i = 0.001, highest = 0;
        for (int step = 0; step < steps; step++) {
            const double mid_s = s - 0.5 * dt * contact[k] * s * i;
            const double mid_i = i + 0.5 * dt * (contact[k] * s - recovery[k]) * i;
            s -= dt * contact[k] * mid_s * mid_i;
            i += dt * (contact[k] * mid_s - recovery[k]) * mid_i;
            highest = fmax(highest, i);
        }
        peak[k] = highest;
        reached[k] = 1 - s;
    };
}

SIZES((100, 100), (2003, 365), (1 << 14, 730), (1 << 20, 730));
ARRAYS(IN(DOUBLE, 0.1, 0.6, size[0]), IN(DOUBLE, 0.05, 0.25, size[0]), OUT(DOUBLE, size[0]),
       OUT(DOUBLE, size[0]));
CALL(epidemic(STREAM(0), STREAM(1), size[1], 0.5, STREAM(2), STREAM(3)));
PROBLEM(epidemic, .allowed = {.error = 1e-11});
