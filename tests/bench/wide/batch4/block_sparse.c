/* The peer and the problem of block_sparse.sk. Sizes: nodes, mean blocks in a row. */
#include "wide.h"

PEER(block_sparse) {
    const int n = size[0];
    ARRAY(0, const int, first_block);
    ARRAY(1, const int, columns);
    ARRAY(2, const double3, blocks);
    ARRAY(3, const double3, u);
    ARRAY(4, double3, force);
    EACH (node, n) {
        double fx = 0, fy = 0, fz = 0;
        for (int b = first_block[node]; b < first_block[node + 1]; b++) {
            const double3 v = u[columns[b]], *m = blocks + 3 * b;
            fx += m[0].x * v.x + m[0].y * v.y + m[0].z * v.z;
            fy += m[1].x * v.x + m[1].y * v.y + m[1].z * v.z;
            fz += m[2].x * v.x + m[2].y * v.y + m[2].z * v.z;
        }
        force[node].x = fx;
        force[node].y = fy;
        force[node].z = fz;
    };
}

FILL(fill_block_sparse) {
    data_sparse((sparsity){size[0], size[1], size[0], false}, (int *)arrays[0], (int *)arrays[1]);
}

SIZES((300, 7), (5003, 13), (1 << 16, 15), (1 << 19, 15));
ARRAYS(IN(INT, 0, 0, size[0] + 1), IN(INT, 0, 0, size[0] * size[1]),
       IN(DOUBLE3, -1, 1, size[0] * size[1], 3), IN(DOUBLE3, -1, 1, size[0]),
       OUT(DOUBLE3, size[0]));
CALL(block_sparse(STREAM(0), STREAM(1), STREAM(2), STREAM(3), STREAM(4)));
PROBLEM(block_sparse, .allowed = {.error = 1e-12}, .fill = fill_block_sparse);
