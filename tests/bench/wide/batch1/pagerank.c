/* The peer and the problem of pagerank.sk. Sizes: pages, mean links to a page. */
#include "wide.h"

PEER(pagerank) {
    const int n = size[0];
    ARRAY(0, const int, first_link);
    ARRAY(1, const int, sources);
    ARRAY(2, const float, rank);
    ARRAY(3, const int, degree);
    ARRAY(4, float, next);
    EACH (page, n) {
        float sum = 0;
        for (int e = first_link[page]; e < first_link[page + 1]; e++)
            sum += rank[sources[e]] / (float)degree[sources[e]];
        next[page] = 0.15f / (float)n + 0.85f * sum;
    };
}

FILL(fill_pagerank) {
    data_sparse((sparsity){size[0], size[1], size[0], true}, (int *)arrays[0], (int *)arrays[1]);
}

SIZES((1000, 6), (30011, 11), (1 << 18, 16), (1 << 21, 16));
ARRAYS(IN(INT, 0, 0, size[0] + 1), IN(INT, 0, 0, size[0] * size[1]), IN(FLOAT, 0, 1, size[0]),
       IN(INT, 1, 30, size[0]), OUT(FLOAT, size[0]));
CALL(pagerank(STREAM(0), STREAM(1), STREAM(2), STREAM(3), 0.85f, STREAM(4)));
PROBLEM(pagerank, .allowed = {.error = 1e-5}, .fill = fill_pagerank);
