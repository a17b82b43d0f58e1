/* The peer and the problem of collatz.sk. Size: numbers. */
#include "wide.h"

PEER(collatz) {
    ARRAY(0, const int, start);
    ARRAY(1, int, counts);
    EACH (i, size[0]) {
        int steps = 0;
        for (int64_t n = start[i]; n > 1; steps++)
            n = n % 2 == 0 ? n / 2 : 3 * n + 1;
        counts[i] = steps;
    };
}

SIZES((1000), (10007), (1 << 17), (1 << 23));
ARRAYS(IN(INT, 1, 1e7, size[0]), OUT(INT, size[0]));
CALL(collatz(STREAM(0), STREAM(1)));
PROBLEM(collatz, .allowed = {0});
