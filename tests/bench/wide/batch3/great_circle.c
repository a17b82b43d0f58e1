/* The peer and the problem of great_circle.sk. Size: pairs. */
#include "wide.h"

PEER(great_circle) {
    const int n = size[0];
    const double degree = 0.017453292519943295;
    ARRAY(0, const double2, from);
    ARRAY(1, const double2, to);
    ARRAY(2, double, kilometres);
    EACH (i, n) {
        const double ax = from[i].x * degree, ay = from[i].y * degree;
        const double bx = to[i].x * degree, by = to[i].y * degree;
        const double h =
            pow(sin((bx - ax) / 2), 2) + cos(ax) * cos(bx) * pow(sin((by - ay) / 2), 2);
        kilometres[i] = 2 * 6371 * atan2(sqrt(h), sqrt(1 - h));
    };
}

SIZES((1000), (30011), (1 << 19), (1 << 23));
ARRAYS(IN(DOUBLE2, -80, 80, size[0]), IN(DOUBLE2, -80, 80, size[0]), OUT(DOUBLE, size[0]));
CALL(great_circle(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(great_circle, .allowed = {.error = 1e-12});
