/* The peer and the problem of spiking_neurons.sk. Sizes: neurons, steps. */
#include "wide.h"

PEER(spiking_neurons) {
    const int n = size[0], steps = size[1];
    ARRAY(0, const float, current);
    ARRAY(1, int, spikes);
    EACH (k, n) {
        float v = -70, w = 0;
        int count = 0;
        for (int i = 0; i < steps; i++) {
            const float dv = (-30 * (v + 70) + 60 * expf((v + 50) / 2) - w + current[k]) / 280;
            w += 0.2f * (4 * (v + 70) - w) / 144;
            v += 0.2f * dv;
            if (v > -40) {
                v = -70;
                w += 80;
                count++;
            }
        }
        spikes[k] = count;
    };
}

SIZES((1000, 100), (1003, 333), (4096, 500), (1 << 19, 1000));
ARRAYS(IN(FLOAT, 400, 2500, size[0]), OUT(INT, size[0]));
CALL(spiking_neurons(size[1], 0.2f, STREAM(0), STREAM(1)));
PROBLEM(spiking_neurons, .allowed = {.outliers = 5e-3});
