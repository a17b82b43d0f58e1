/* The peer and the problem of quantised_layer.sk. Sizes: examples, outputs, inputs, the shift. */
#include "wide.h"

PEER(quantised_layer) {
    const int n = size[0], outputs = size[1], inner = size[2], shift = size[3];
    ARRAY(0, const uint8_t, inputs);
    ARRAY(1, const int8_t, weights);
    ARRAY(2, int8_t, output);
    EACH_2D (i, n, j, outputs) {
        int sum = 0;
        for (int k = 0; k < inner; k++)
            sum += inputs[i * inner + k] * weights[j * inner + k];
        output[i * outputs + j] = (int8_t)clamp(sum >> shift, -128, 127);
    };
}

SIZES((32, 64, 64, 10), (101, 203, 301, 11), (512, 512, 1024, 12), (2048, 1024, 1024, 12));
ARRAYS(IN(UCHAR, 0, 256, size[0], size[2]), IN(CHAR, -128, 128, size[1], size[2]),
       OUT(CHAR, size[0], size[1]));
CALL(quantised_layer(STREAM(0), STREAM(1), size[3], STREAM(2)));
PROBLEM(quantised_layer, .allowed = {0});
