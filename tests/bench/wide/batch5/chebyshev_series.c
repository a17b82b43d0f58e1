/* The peer and the problem of chebyshev_series.sk. Sizes: points, terms. */
#include "wide.h"

PEER(chebyshev_series) {
    const int n = size[0], terms = size[1];
    ARRAY(0, const float, coefficients);
    ARRAY(1, const float, x);
    ARRAY(2, float, sums);
    EACH (i, n) {
        float next = 0, after = 0;
        for (int k = terms - 1; k >= 1; k--) {
            const float here = coefficients[k] + 2 * x[i] * next - after;
            after = next;
            next = here;
        }
        sums[i] = coefficients[0] + x[i] * next - after;
    };
}

SIZES((1000, 8), (30011, 21), (1 << 20, 60), (1 << 24, 60));
ARRAYS(IN(FLOAT, -1, 1, size[1]), IN(FLOAT, -1, 1, size[0]), OUT(FLOAT, size[0]));
CALL(chebyshev_series(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(chebyshev_series, .allowed = {.error = 1e-3});
