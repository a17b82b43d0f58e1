/* The peer and the problem of kendall_tau.sk. Size: observations. */
#include "wide.h"

PEER(kendall_tau) {
    const int n = size[0];
    ARRAY(0, const float, x);
    ARRAY(1, const float, y);
    ARRAY(2, int64_t, result);
    int64_t score = 0;
    FOLD (i, n, +, score) {
        for (int j = 0; j < i; j++) {
            const float product = (x[i] - x[j]) * (y[i] - y[j]);
            if (product > 0)
                score += 1;
            else if (product < 0)
                score -= 1;
        }
    };
    *result = score;
}

SIZES((200), (2003), (12000), (100000));
ARRAYS(IN(FLOAT, 0, 1, size[0]), IN(FLOAT, 0, 1, size[0]), VALUE(LONG));
CALL(kendall_tau(STREAM(0), STREAM(1), STREAM(0), STREAM(1), RESULT(2)));
PROBLEM(kendall_tau, .allowed = {0});
