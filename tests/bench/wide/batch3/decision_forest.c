/* The peer and the problem of decision_forest.sk. Sizes: examples, features, trees, a tree's nodes.
 */
#include "wide.h"

PEER(decision_forest) {
    const int n = size[0], m = size[1], trees = size[2], nodes = size[3];
    ARRAY(0, const int16_t, feature);
    ARRAY(1, const float, value);
    ARRAY(2, const float, examples);
    ARRAY(3, float, prediction);
    EACH (i, n) {
        float sum = 0;
        for (int t = 0; t < trees; t++) {
            int node = 0;
            while (feature[t * nodes + node] >= 0)
                node =
                    2 * node +
                    (examples[i * m + feature[t * nodes + node]] < value[t * nodes + node] ? 1 : 2);
            sum += value[t * nodes + node];
        }
        prediction[i] = sum;
    };
}

/* A few nodes are leaves by chance, and the whole last level is. */
FILL(fill_decision_forest) {
    int16_t *feature = (int16_t *)arrays[0];
    COUNT (i, size[2] * size[3]) {
        if (i % size[3] >= size[3] / 2)
            feature[i] = -1;
    }
}

SIZES((1000, 10, 8, 31), (5003, 17, 21, 127), (1 << 14, 28, 50, 511), (1 << 20, 28, 50, 511));
ARRAYS(IN(SHORT, -2, size[1], size[2], size[3]), IN(FLOAT, 0, 1, size[2], size[3]),
       IN(FLOAT, 0, 1, size[0], size[1]), OUT(FLOAT, size[0]));
CALL(decision_forest(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(decision_forest, .allowed = {.error = 1e-5}, .fill = fill_decision_forest);
