/* The peer and the problem of digit_sum.sk. Sizes: numbers, the base. */
#include "wide.h"

PEER(digit_sum) {
    const int base = size[1];
    ARRAY(0, const int, numbers);
    ARRAY(1, int, sums);
    EACH (i, size[0]) {
        int sum = 0;
        for (int rest = numbers[i]; rest > 0; rest /= base)
            sum += rest % base;
        sums[i] = sum;
    };
}

SIZES((1000, 10), (30011, 7), (1 << 20, 10), (1 << 24, 10));
ARRAYS(IN(INT, 0, 2e9, size[0]), OUT(INT, size[0]));
CALL(digit_sum(size[1], STREAM(0), STREAM(1)));
PROBLEM(digit_sum, .allowed = {0});
