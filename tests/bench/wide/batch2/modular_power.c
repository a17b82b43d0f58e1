/* The peer and the problem of modular_power.sk. Sizes: numbers, the modulus. */
#include "wide.h"

PEER(modular_power) {
    const int n = size[0];
    const uint32_t modulus = (uint32_t)size[1];
    ARRAY(0, const uint32_t, base);
    ARRAY(1, const uint32_t, exponent);
    ARRAY(2, uint32_t, result);
    EACH (i, n) {
        uint64_t power = 1, square = base[i];
        for (uint32_t e = exponent[i]; e != 0; e >>= 1) {
            if (e & 1)
                power = power * square % modulus;
            square = square * square % modulus;
        }
        result[i] = (uint32_t)power;
    };
}

SIZES((1000, 998244353), (10007, 998244353), (1 << 17, 998244353), (1 << 22, 998244353));
ARRAYS(IN(UINT, 2, 9e8, size[0]), IN(UINT, 0, 1e6, size[0]), OUT(UINT, size[0]));
CALL(modular_power(STREAM(0), STREAM(1), (uint32_t)size[1], STREAM(2)));
PROBLEM(modular_power, .allowed = {0});
