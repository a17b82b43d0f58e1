/* The peer and the problem of conv_layer.sk. Sizes: the output's side, channels in, channels out.
 */
#include "wide.h"

PEER(conv_layer) {
    const int side = size[0], padded = side + 2, channels = size[1], filters = size[2];
    ARRAY(0, const float, input);
    ARRAY(1, const float, weights);
    ARRAY(2, const float, bias);
    ARRAY(3, float, output);
    EACH_3D (f, filters, y, side, x, side) {
        float sum = bias[f];
        for (int c = 0; c < channels; c++)
            for (int dy = 0; dy < 3; dy++)
                for (int dx = 0; dx < 3; dx++)
                    sum += weights[((f * channels + c) * 3 + dy) * 3 + dx] *
                           input[(c * padded + y + dy) * padded + x + dx];
        output[(f * side + y) * side + x] = fmaxf(sum, 0);
    };
}

SIZES((16, 3, 8), (37, 13, 19), (56, 48, 64), (224, 64, 128));
ARRAYS(IN(FLOAT, 0, 1, size[1], size[0] + 2, size[0] + 2), IN(FLOAT, -1, 1, size[2], size[1], 3, 3),
       IN(FLOAT, -1, 1, size[2]), OUT(FLOAT, size[2], size[0], size[0]));
CALL(conv_layer(STREAM(0), STREAM(1), STREAM(2), STREAM(3)));
PROBLEM(conv_layer, .allowed = {.error = 1e-5});
