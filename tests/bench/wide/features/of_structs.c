/* The peer and the problem of of_structs.sk. */
#include "wide.h"

typedef struct spark {
    float place[3], speed[3], life;
} spark;

PEER(of_structs) {
    ARRAY(0, spark, s);
    EACH (i, FEWER) {
        if (s[i].life > 0) {
            COUNT (k, 3)
                s[i].place[k] += 1e-9f * s[i].speed[k];
            s[i].life -= 1e-9f;
        }
    };
}

FEATURE_SIZES();
ARRAYS(IN_OUT(TYPE_Spark, -1, 9, FEWER));
CALL(of_structs(1e-9f, STREAM(0)));
PROBLEM(of_structs, .allowed = {.error = 1e-6});
