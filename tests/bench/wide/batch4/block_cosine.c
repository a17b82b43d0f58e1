/* The peer and the problem of block_cosine.sk. Sizes: height and width, both multiples of 8. */
#include "wide.h"

PEER(block_cosine) {
    const int height = size[0], width = size[1];
    ARRAY(0, const uint8_t, image);
    ARRAY(1, const float, basis);
    ARRAY(2, float, coefficient);
    EACH_2D (y, height, x, width) {
        const int u = x % 8, v = y % 8, left = x - u, top = y - v;
        float sum = 0;
        COUNT (j, 8)
            COUNT (i, 8)
                sum += (float)(image[(top + j) * width + left + i] - 128) * basis[v * 8 + j] *
                       basis[u * 8 + i];
        coefficient[y * width + x] = sum;
    };
}

FILL(fill_block_cosine) {
    (void)size;
    float *basis = (float *)arrays[1];
    COUNT (u, 8)
        COUNT (i, 8)
            basis[u * 8 + i] = (float)(sqrt(u == 0 ? 0.125 : 0.25) *
                                       cos((2 * i + 1) * u * 3.141592653589793 / 16));
}

SIZES((32, 48), (296, 408), (1080, 1920), (4320, 7680));
ARRAYS(IN(UCHAR, 0, 255, size[0], size[1]), IN(FLOAT, 0, 0, 8, 8), OUT(FLOAT, size[0], size[1]));
CALL(block_cosine(STREAM(0), STREAM(1), STREAM(2)));
PROBLEM(block_cosine, .allowed = {.error = 1e-4}, .fill = fill_block_cosine);
