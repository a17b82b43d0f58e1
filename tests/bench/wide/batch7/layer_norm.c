/* The peer and the problem of layer_norm.sk. Sizes: rows, columns. */
#include "wide.h"

PEER(layer_norm) {
    const int n = size[1];
    ARRAY(0, const float, x);
    ARRAY(1, const float, gain);
    ARRAY(2, const float, bias);
    ARRAY(3, float, y);
    EACH (row, size[0]) {
        float sum = 0, squares = 0;
        COUNT (i, n) {
            sum += x[row * n + i];
            squares += x[row * n + i] * x[row * n + i];
        }
        const float mean = sum / (float)n;
        const float scale = RSQRT(squares / (float)n - mean * mean + 1e-5f);
        COUNT (i, n)
            y[row * n + i] = (x[row * n + i] - mean) * scale * gain[i] + bias[i];
    };
}

SIZES((64, 128), (501, 385), (8192, 768), (1 << 16, 768));
ARRAYS(IN(FLOAT, -1, 1, size[0], size[1]), IN(FLOAT, 0.5, 2, size[1]), IN(FLOAT, -1, 1, size[1]),
       OUT(FLOAT, size[0], size[1]));
CALL(layer_norm(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(layer_norm, .allowed = {.error = 1e-4});
