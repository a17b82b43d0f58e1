/* The peer and the problem of logistic_loss.sk. Sizes: examples, features. */
#include "wide.h"

PEER(logistic_loss) {
    const int n = size[0], m = size[1];
    ARRAY(0, const float, features);
    ARRAY(1, const float, weights);
    ARRAY(2, const int8_t, labels);
    ARRAY(3, double, result);
    double loss = 0;
    FOLD (i, n, +, loss) {
        float score = 0;
        for (int j = 0; j < m; j++)
            score += features[i * m + j] * weights[j];
        loss += log1pf(expf(-(float)labels[i] * score));
    };
    *result = loss;
}

FILL(fill_logistic_loss) {
    int8_t *labels = (int8_t *)arrays[2];
    COUNT (i, size[0])
        labels[i] = labels[i] ? 1 : -1;
}

SIZES((1000, 4), (20011, 19), (1 << 19, 28), (1 << 21, 28));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[1]), IN(FLOAT, -1, 1, size[1]), IN(CHAR, 0, 2, size[0]),
       VALUE(DOUBLE));
CALL(logistic_loss(STREAM(0), STREAM(1), STREAM(2), RESULT(3)));
PROBLEM(logistic_loss, .allowed = {.error = 1e-6}, .fill = fill_logistic_loss);
