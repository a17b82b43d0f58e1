/* The peer and the problem of shortest_paths.sk. Size: vertices. */
#include "wide.h"

PEER(shortest_paths) {
    const int n = size[0];
    ARRAY(0, const int, distances);
    ARRAY(1, int, shorter);
    EACH_2D (i, n, j, n) {
        int best = distances[i * n + j];
        for (int k = 0; k < n; k++)
            best = min(best, distances[i * n + k] + distances[k * n + j]);
        shorter[i * n + j] = best;
    };
}

SIZES((40), (173), (400), (2048));
ARRAYS(IN(INT, 1, 100000, size[0], size[0]), OUT(INT, size[0], size[0]));
CALL(shortest_paths(STREAM(0), STREAM(1)));
PROBLEM(shortest_paths, .allowed = {0});
