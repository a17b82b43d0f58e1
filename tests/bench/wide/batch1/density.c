/* The peer and the problem of density.sk. Sizes: points, samples, bandwidth in 100ths. */
#include "wide.h"

PEER(density) {
    const int points = size[0], n = size[1];
    const double bandwidth = 0.01 * size[2];
    ARRAY(0, const double, samples);
    ARRAY(1, const double, x);
    ARRAY(2, double, estimate);
    EACH (i, points) {
        double sum = 0;
        for (int k = 0; k < n; k++) {
            const double u = (x[i] - samples[k]) / bandwidth;
            sum += exp(-0.5 * u * u);
        }
        estimate[i] = sum / (n * bandwidth * 2.5066282746310002);
    };
}

SIZES((1000, 50, 30), (333, 1777, 30), (1024, 8192, 30), (1 << 17, 2048, 30));
ARRAYS(IN(DOUBLE, -3, 3, size[1]), IN(DOUBLE, -4, 4, size[0]), OUT(DOUBLE, size[0]));
CALL(density(STREAM(0), 0.01 * size[2], STREAM(1), STREAM(2)));
PROBLEM(density, .allowed = {.error = 1e-12});
