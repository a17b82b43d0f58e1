/* The walkers as a C loop. */
#include "plain.h"

#include "generator.h"

#include <math.h>

void plain_metropolis(int walkers, int warm_up, int steps, const uint32_t *seeds, float *means) {
#pragma omp parallel for MAYBE_SIMD
    for (int walker = 0; walker < walkers; walker++) {
        uint32_t state = seeds[walker];
        float x = 0;
        float sum = 0;
        for (int i = -warm_up; i < steps; i++) {
            const float proposal = 23 * next_uniform(&state);
            if (next_uniform(&state) < expf(x - proposal))
                x = proposal;
            if (i >= 0)
                sum += x;
        }
        means[walker] = sum / (float)steps;
    }
}
