/* The peer and the problem of viterbi_step.sk. Sizes: sequences, states. */
#include "wide.h"

PEER(viterbi_step) {
    const int sequences = size[0], states = size[1];
    ARRAY(0, const float, scores);
    ARRAY(1, const float, transitions);
    ARRAY(2, const float, emissions);
    ARRAY(3, float, next);
    ARRAY(4, int, origins);
    EACH_2D (i, sequences, j, states) {
        float best = -1e30f;
        int from = 0;
        COUNT (s, states) {
            const float score = scores[i * states + s] + transitions[s * states + j];
            if (score > best) {
                best = score;
                from = s;
            }
        }
        next[i * states + j] = best + emissions[i * states + j];
        origins[i * states + j] = from;
    };
}

SIZES((32, 16), (301, 45), (2000, 200), (20000, 400));
ARRAYS(IN(FLOAT, -9, 0, size[0], size[1]), IN(FLOAT, -9, 0, size[1], size[1]),
       IN(FLOAT, -9, 0, size[0], size[1]), OUT(FLOAT, size[0], size[1]),
       OUT(INT, size[0], size[1]));
CALL(viterbi_step(STREAM(0), STREAM(1), STREAM(2), STREAM(3), STREAM(4)));
PROBLEM(viterbi_step, .allowed = {.error = 1e-6});
