/* The peer and the problem of local_counts.sk. */
#include "wide.h"

PEER(local_counts) {
    ARRAY(0, const uint32_t, n);
    ARRAY(1, int, digit);
    EACH (i, COUNTED) {
        int counts[8] = {0}, best = 0;
        COUNT (k, 10)
            counts[n[i] >> 3 * k & 7]++;
        for (int d = 1; d < 8; d++)
            if (counts[d] > counts[best])
                best = d;
        digit[i] = best;
    };
}

FEATURE_SIZES();
ARRAYS(IN(UINT, 0, 1e9, COUNTED), OUT(INT, COUNTED));
CALL(local_counts(STREAM(0), STREAM(1)));
PROBLEM(local_counts, .allowed = {0});
