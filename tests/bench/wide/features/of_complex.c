/* The peer and the problem of of_complex.sk. */
#include "wide.h"

PEER(of_complex) {
    ARRAY(0, const double2, a);
    ARRAY(1, const double2, b);
    ARRAY(2, double2, r);
    EACH (i, FEWER) {
        r[i].x = a[i].x * b[i].x + a[i].y * b[i].y;
        r[i].y = a[i].y * b[i].x - a[i].x * b[i].y;
    };
}

FEATURE_SIZES();
ARRAYS(IN(DOUBLE2, -1, 1, FEWER), IN(DOUBLE2, -1, 1, FEWER), OUT(DOUBLE2, FEWER));
CALL(of_complex(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(of_complex, .allowed = {.error = 1e-12});
