/* The peer and the problem of softmax.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(softmax) {
    const int n = size[1];
    ARRAY(0, const float, scores);
    ARRAY(1, float, p);
    EACH (row, size[0]) {
        float most = -1e30f, sum = 0;
        COUNT (i, n)
            most = fmaxf(most, scores[row * n + i]);
        COUNT (i, n)
            sum += expf(scores[row * n + i] - most);
        COUNT (i, n)
            p[row * n + i] = expf(scores[row * n + i] - most) / sum;
    };
}

SIZES((300, 10), (1003, 301), (8192, 1000), (1 << 16, 1000));
ARRAYS(IN(FLOAT, -5, 5, size[0], size[1]), OUT(FLOAT, size[0], size[1]));
CALL(softmax(STREAM(0), STREAM(1)));
PROBLEM(softmax, .allowed = {.error = 1e-5});
