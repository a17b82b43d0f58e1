/* The peer and the problem of edit_distance.sk. Sizes: reads, their length, the barcode's. */
#include "wide.h"

PEER(edit_distance) {
    const int n = size[0], length = size[1], m = size[2];
    ARRAY(0, const int8_t, reads);
    ARRAY(1, const int8_t, barcode);
    ARRAY(2, int, edits);
    EACH (r, n) {
        int costs[33] = {0};
        for (int j = 1; j <= m; j++)
            costs[j] = j;
        for (int i = 0; i < length; i++) {
            int diagonal = costs[0];
            costs[0] = i + 1;
            for (int j = 1; j <= m; j++) {
                const int substitute = diagonal + (reads[r * length + i] != barcode[j - 1]);
                diagonal = costs[j];
                costs[j] = min(substitute, min(costs[j], costs[j - 1]) + 1);
            }
        }
        edits[r] = costs[m];
    };
}

SIZES((1000, 8, 8), (5003, 21, 17), (1 << 15, 28, 24), (1 << 20, 28, 24));
ARRAYS(IN(CHAR, 0, 4, size[0], size[1]), IN(CHAR, 0, 4, size[2]), OUT(INT, size[0]));
CALL(edit_distance(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(edit_distance, .allowed = {0});
