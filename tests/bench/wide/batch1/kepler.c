/* The peer and the problem of kepler.sk. Size: orbits. */
#include "wide.h"

PEER(kepler) {
    const int n = size[0];
    ARRAY(0, const double, mean);
    ARRAY(1, const double, e);
    ARRAY(2, double, result);
    EACH (i, n) {
        double anomaly = e[i] < 0.8 ? mean[i] : 3.141592653589793;
        for (int k = 0; k < 50; k++) {
            const double change =
                (anomaly - e[i] * sin(anomaly) - mean[i]) / (1 - e[i] * cos(anomaly));
            anomaly -= change;
            if (fabs(change) < 1e-12)
                break;
        }
        result[i] = anomaly;
    };
}

SIZES((1000), (10007), (1 << 17), (1 << 23));
ARRAYS(IN(DOUBLE, 0, 6.28, size[0]), IN(DOUBLE, 0, 0.97, size[0]), OUT(DOUBLE, size[0]));
CALL(kepler(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(kepler, .allowed = {.error = 1e-11});
