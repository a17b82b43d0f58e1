/* The peer and the problem of advection.sk. Size: cells. */
#include "wide.h"

HELPER double minmod(double a, double b) {
    if (a * b <= 0)
        return 0;
    return fabs(a) < fabs(b) ? a : b;
}

HELPER double limited_flux(double left, double here, double right, double courant) {
    return courant * (here + 0.5 * (1 - courant) * minmod(here - left, right - here));
}

PEER(advection) {
    const int n = size[0];
    ARRAY(0, const double, u);
    ARRAY(1, double, next);
    EACH (i, n) {
        const double far = u[max(i - 2, 0)], left = u[max(i - 1, 0)], right = u[min(i + 1, n - 1)];
        next[i] = u[i] - limited_flux(left, u[i], right, 0.4) + limited_flux(far, left, u[i], 0.4);
    };
}

SIZES((2000), (50021), (1 << 22), (1 << 24));
ARRAYS(IN(DOUBLE, 0, 1, size[0]), OUT(DOUBLE, size[0]));
CALL(advection(STREAM(0), 0.4, STREAM(1)));
PROBLEM(advection, .allowed = {.error = 1e-13});
