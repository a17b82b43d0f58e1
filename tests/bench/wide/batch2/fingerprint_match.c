/* The peer and the problem of fingerprint_match.sk. Sizes: queries, library. */
#include "wide.h"

PEER(fingerprint_match) {
    const int n = size[0], count = size[1];
    ARRAY(0, const ulong2, library);
    ARRAY(1, const ulong2, queries);
    ARRAY(2, int2, match);
    EACH (i, n) {
        int nearest = -1, fewest = 129;
        for (int k = 0; k < count; k++) {
            const ulong2 query = queries[i], known = library[k];
            const int differing = POPCOUNT(query.x ^ known.x) + POPCOUNT(query.y ^ known.y);
            if (differing < fewest) {
                nearest = k;
                fewest = differing;
            }
        }
        match[i].x = nearest;
        match[i].y = fewest;
    };
}

SIZES((1000, 50), (1003, 777), (4096, 4096), (1 << 18, 4096));
ARRAYS(IN(ULONG2, -9e18, 9e18, size[1]), IN(ULONG2, -9e18, 9e18, size[0]), OUT(INT2, size[0]));
CALL(fingerprint_match(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(fingerprint_match, .allowed = {0});
