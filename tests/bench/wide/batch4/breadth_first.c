/* The peer and the problem of breadth_first.sk. Sizes: vertices, mean degree. */
#include "wide.h"

PEER(breadth_first) {
    const int n = size[0];
    ARRAY(0, const int, first_edge);
    ARRAY(1, const int, targets);
    ARRAY(2, const int, depth);
    ARRAY(3, int, next);
    EACH (v, n) {
        next[v] = depth[v];
        if (depth[v] < 0) {
            for (int e = first_edge[v]; e < first_edge[v + 1]; e++) {
                if (depth[targets[e]] == 3) {
                    next[v] = 4;
                    break;
                }
            }
        }
    };
}

/* A tenth of the vertices are at each depth up to 3, and the rest are not yet reached. */
FILL(fill_breadth_first) {
    data_sparse((sparsity){size[0], size[1], size[0], true}, (int *)arrays[0], (int *)arrays[1]);
    int *depth = (int *)arrays[2];
    COUNT (v, size[0])
        depth[v] = depth[v] > 3 ? -1 : depth[v];
}

SIZES((1000, 6), (30011, 11), (1 << 19, 16), (1 << 22, 16));
ARRAYS(IN(INT, 0, 0, size[0] + 1), IN(INT, 0, 0, size[0] * size[1]), IN(INT, 0, 10, size[0]),
       OUT(INT, size[0]));
CALL(breadth_first(STREAM(0), STREAM(1), STREAM(2), 3, STREAM(3)));
PROBLEM(breadth_first, .allowed = {0}, .fill = fill_breadth_first);
