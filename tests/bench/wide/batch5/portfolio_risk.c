/* The peer and the problem of portfolio_risk.sk. Sizes: portfolios, assets. */
#include "wide.h"

PEER(portfolio_risk) {
    const int count = size[0], n = size[1];
    ARRAY(0, const double, weights);
    ARRAY(1, const double, covariance);
    ARRAY(2, double, variance);
    EACH (p, count) {
        double sum = 0;
        COUNT (i, n)
            COUNT (j, n)
                sum += weights[p * n + i] * covariance[i * n + j] * weights[p * n + j];
        variance[p] = sum;
    };
}

SIZES((200, 6), (2003, 13), (20000, 40), (400000, 40));
ARRAYS(IN(DOUBLE, 0, 1, size[0], size[1]), IN(DOUBLE, 0, 1, size[1], size[1]),
       OUT(DOUBLE, size[0]));
CALL(portfolio_risk(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(portfolio_risk, .allowed = {.error = 1e-12});
