/* The peer and the problem of american_put.sk. Size: options. */
#include "wide.h"

enum { TREE_STEPS = 64 };

PEER(american_put) {
    const int n = size[0];
    ARRAY(0, const float, spot);
    ARRAY(1, const float, strike);
    ARRAY(2, const float, years);
    ARRAY(3, float, price);
    EACH (i, n) {
        const float dt = years[i] / TREE_STEPS, up = expf(0.3f * sqrtf(dt)),
                    discount = expf(-0.04f * dt);
        const float p = (1 / discount - 1 / up) / (up - 1 / up);
        float value[TREE_STEPS + 1];
        for (int level = TREE_STEPS; level >= 0; level--) {
            float stock = spot[i] * powf(up, (float)-level);
            for (int j = 0; j <= level; j++) {
                const float held =
                    level == TREE_STEPS ? 0 : discount * (p * value[j + 1] + (1 - p) * value[j]);
                value[j] = fmaxf(held, strike[i] - stock);
                stock *= up * up;
            }
        }
        price[i] = value[0];
    };
}

SIZES((100), (1003), (1 << 14), (1 << 19));
ARRAYS(IN(FLOAT, 80, 120, size[0]), IN(FLOAT, 80, 120, size[0]), IN(FLOAT, 0.25, 3, size[0]),
       OUT(FLOAT, size[0]));
CALL(american_put(STREAM(0), STREAM(1), STREAM(2), 0.04f, 0.3f, STREAM(3)));
PROBLEM(american_put, .allowed = {.error = 1e-3});
