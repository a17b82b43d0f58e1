/* The peer and the problem of embedding_bag.sk. Sizes: bags, their words, dimensions, the
 * vocabulary. */
#include "wide.h"

PEER(embedding_bag) {
    const int length = size[1], dimensions = size[2];
    ARRAY(0, const int, words);
    ARRAY(1, const float, table);
    ARRAY(2, float, means);
    EACH_2D (bag, size[0], x, dimensions) {
        float sum = 0;
        COUNT (k, length)
            sum += table[words[bag * length + k] * dimensions + x];
        means[bag * dimensions + x] = sum / (float)length;
    };
}

SIZES((100, 4, 16, 100), (1003, 7, 50, 5000), (8192, 20, 128, 50000), (1 << 17, 20, 128, 50000));
ARRAYS(IN(INT, 0, size[3], size[0], size[1]), IN(FLOAT, -1, 1, size[3], size[2]),
       OUT(FLOAT, size[0], size[2]));
CALL(embedding_bag(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(embedding_bag, .allowed = {.error = 1e-5});
