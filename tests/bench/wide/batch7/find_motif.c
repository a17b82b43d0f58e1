/* The peer and the problem of find_motif.sk. Sizes: positions, the length of the motif. */
#include "wide.h"

PEER(find_motif) {
    const int m = size[1];
    ARRAY(0, const uint8_t, bases);
    ARRAY(1, const uint8_t, motif);
    ARRAY(2, uint8_t, found);
    EACH (i, size[0]) {
        int k = 0;
        while (k < m && bases[i + k] == motif[k])
            k++;
        found[i] = k == m;
    };
}

SIZES((4000, 5), (200003, 7), (1 << 23, 9), (1 << 27, 9));
ARRAYS(IN(UCHAR, 0, 3.99, size[0] + size[1]), IN(UCHAR, 0, 3.99, size[1]), OUT(UCHAR, size[0]));
CALL(find_motif(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(find_motif, .allowed = {0});
