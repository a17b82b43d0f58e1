/* The peer and the problem of is_prime.sk. Sizes: numbers, the largest. */
#include "wide.h"

PEER(is_prime) {
    ARRAY(0, const int, numbers);
    ARRAY(1, uint8_t, primes);
    EACH (i, size[0]) {
        const int n = numbers[i];
        int prime = n > 1;
        for (int d = 2; d * d <= n; d++) {
            if (n % d == 0) {
                prime = 0;
                break;
            }
        }
        primes[i] = (uint8_t)prime;
    };
}

SIZES((2000, 10000), (20011, 100000), (1 << 17, 1000000), (1 << 22, 1000000));
ARRAYS(IN(INT, 0, size[1], size[0]), OUT(UCHAR, size[0]));
CALL(is_prime(STREAM(0), STREAM(1)));
PROBLEM(is_prime, .allowed = {0});
