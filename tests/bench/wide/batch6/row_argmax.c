/* The peer and the problem of row_argmax.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(row_argmax) {
    const int n = size[1];
    ARRAY(0, const float, scores);
    ARRAY(1, int, labels);
    EACH (row, size[0]) {
        int label = 0;
        for (int i = 1; i < n; i++)
            if (scores[row * n + i] > scores[row * n + label])
                label = i;
        labels[row] = label;
    };
}

SIZES((1000, 10), (5003, 37), (8192, 1000), (1 << 16, 1000));
ARRAYS(IN(FLOAT, 0, 1, size[0], size[1]), OUT(INT, size[0]));
CALL(row_argmax(STREAM(0), STREAM(1)));
PROBLEM(row_argmax, .allowed = {0});
