/* The peer and the problem of shared_neighbours.sk. Sizes: pairs, vertices, mean degree. */
#include "wide.h"

PEER(shared_neighbours) {
    const int n = size[0];
    ARRAY(0, const int, first);
    ARRAY(1, const int, neighbours);
    ARRAY(2, const int2, pairs);
    ARRAY(3, int, counts);
    EACH (i, n) {
        const int2 pair = pairs[i];
        int a = first[pair.x], b = first[pair.y], count = 0;
        while (a < first[pair.x + 1] && b < first[pair.y + 1]) {
            if (neighbours[a] < neighbours[b]) {
                a++;
            } else if (neighbours[a] > neighbours[b]) {
                b++;
            } else {
                count++;
                a++;
                b++;
            }
        }
        counts[i] = count;
    };
}

/* Neighbours are among the next 100 vertices, and so is the second of a pair. */
FILL(fill_shared_neighbours) {
    const sparsity pattern = {size[1], size[2], 100, true};
    int *first = (int *)arrays[0], *neighbours = (int *)arrays[1];
    int2 *pairs = (int2 *)arrays[2];
    data_sparse(pattern, first, neighbours);
    COUNT (i, size[0]) {
        pairs[i].x = (int)((int64_t)i * (size[1] - 200) / size[0]);
        pairs[i].y += pairs[i].x;
    }
}

SIZES((2000, 500, 8), (20011, 3001, 13), (1 << 17, 1 << 14, 16), (1 << 23, 1 << 20, 16));
ARRAYS(IN(INT, 0, 0, size[1] + 1), IN(INT, 0, 0, size[1] * size[2]), IN(INT2, 1, 100, size[0]),
       OUT(INT, size[0]));
CALL(shared_neighbours(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(shared_neighbours, .allowed = {0}, .fill = fill_shared_neighbours);
