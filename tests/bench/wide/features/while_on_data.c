/* The peer and the problem of while_on_data.sk. */
#include "wide.h"

PEER(while_on_data) {
    ARRAY(0, const int, a);
    ARRAY(1, const int, b);
    ARRAY(2, int, r);
    EACH (i, FEWER) {
        int last = a[i], rest = b[i];
        while (rest != 0) {
            const int next = last % rest;
            last = rest;
            rest = next;
        }
        r[i] = last;
    };
}

FEATURE_SIZES();
ARRAYS(IN(INT, 1, 5000, FEWER), IN(INT, 1, 5000, FEWER), OUT(INT, FEWER));
CALL(while_on_data(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(while_on_data, .allowed = {0});
