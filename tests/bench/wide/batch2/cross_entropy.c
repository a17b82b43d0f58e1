/* The peer and the problem of cross_entropy.sk. Sizes: examples, classes. */
#include "wide.h"

PEER(cross_entropy) {
    const int n = size[0], classes = size[1];
    ARRAY(0, const float, scores);
    ARRAY(1, const int, labels);
    ARRAY(2, float, loss);
    EACH (i, n) {
        const float *own = scores + i * classes;
        float top = own[0], sum = 0;
        for (int c = 1; c < classes; c++)
            top = fmaxf(top, own[c]);
        for (int c = 0; c < classes; c++)
            sum += expf(own[c] - top);
        loss[i] = top + logf(sum) - own[labels[i]];
    };
}

SIZES((400, 10), (2003, 101), (8192, 1000), (1 << 16, 1000));
ARRAYS(IN(FLOAT, -8, 8, size[0], size[1]), IN(INT, 0, size[1], size[0]), OUT(FLOAT, size[0]));
CALL(cross_entropy(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(cross_entropy, .allowed = {.error = 1e-5});
