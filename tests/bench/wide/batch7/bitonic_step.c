/* The peer and the problem of bitonic_step.sk. Sizes: keys, the distance between partners, the
 * length of a sorted run. */
#include "wide.h"

PEER(bitonic_step) {
    const int distance = size[1], run = size[2];
    ARRAY(0, const float, keys);
    ARRAY(1, float, next);
    EACH (i, size[0]) {
        const int partner = i ^ distance;
        const float a = keys[i], b = keys[partner];
        next[i] = (i < partner) == ((i & run) == 0) ? fminf(a, b) : fmaxf(a, b);
    };
}

SIZES((4096, 4, 16), (1 << 17, 256, 1024), (1 << 23, 64, 4096), (1 << 26, 64, 4096));
ARRAYS(IN(FLOAT, 0, 1, size[0]), OUT(FLOAT, size[0]));
CALL(bitonic_step(STREAM(0), size[1], size[2], STREAM(1)));
PROBLEM(bitonic_step, .allowed = {0});
