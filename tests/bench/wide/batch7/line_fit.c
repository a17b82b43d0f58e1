/* The peer and the problem of line_fit.sk. Sizes: points. */
#include "wide.h"

PEER(line_fit) {
    ARRAY(0, const float2, points);
    ARRAY(1, double, first);
    ARRAY(2, double, second);
    double cross = 0, squares = 0;
    FOLD_2 (i, size[0], +, cross, +, squares) {
        if (points[i].y >= 0) {
            cross += (double)points[i].x * points[i].y;
            squares += (double)points[i].x * points[i].x;
        }
    };
    *first = cross;
    *second = squares;
}

SIZES((4000), (200003), (1 << 23), (1 << 26));
ARRAYS(IN(FLOAT2, -0.1, 1, size[0]), VALUE(DOUBLE), VALUE(DOUBLE));
CALL(line_fit(STREAM(0), RESULT(1), RESULT(2)));
PROBLEM(line_fit, .allowed = {.error = 1e-9});
