/* The peer and the problem of table_search.sk. Sizes: keys, entries. */
#include "wide.h"

PEER(table_search) {
    const int n = size[0], entries = size[1];
    ARRAY(0, const int, table);
    ARRAY(1, const int, keys);
    ARRAY(2, int, place);
    EACH (i, n) {
        int low = 0, high = entries;
        while (low < high) {
            const int middle = (low + high) / 2;
            if (table[middle] < keys[i])
                low = middle + 1;
            else
                high = middle;
        }
        place[i] = low;
    };
}

FILL(fill_table_search) {
    int *table = (int *)arrays[0];
    COUNT (i, size[1] - 1)
        table[i + 1] += table[i];
}

SIZES((2000, 100), (30011, 5003), (1 << 18, 100000), (1 << 24, 1000000));
ARRAYS(IN(INT, 0, 21, size[1]), IN(INT, 0, 10 * size[1], size[0]), OUT(INT, size[0]));
CALL(table_search(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(table_search, .allowed = {0}, .fill = fill_table_search);
