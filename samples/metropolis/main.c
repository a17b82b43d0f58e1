/* Runs the walkers, and averages their results. The density exp(-x) has a mean of 1. */
#include "metropolis.sk.h"
#include "sample.h"

#include <math.h>

enum { WALKERS = 61440, WARM_UP = 150, STEPS = 100 };

int main(void) {
    sample_start();
    const uint32_t *seed = sample_random(SK_UINT, WALKERS, 0, UINT32_MAX);
    float *expected = sample_array(SK_FLOAT, WALKERS);
    while (sample_timing(SAMPLE_PLAIN))
        plain_metropolis(WALKERS, WARM_UP, STEPS, seed, expected);

    const sk_stream *seeds = sample_stream(SK_UINT, sk_shape1(WALKERS), seed);
    sk_stream *means = sample_stream(SK_FLOAT, sk_shape1(WALKERS), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(metropolis(WARM_UP, STEPS, seeds, means));
    /* The last bit of exp can decide a step, and that walker then goes its own way. */
    sample_compare("a walker's mean", means, expected, (tolerance){1e-5, .outliers = 0.001});

    float total = 0;
    sample_require(add_up(means, &total));
    sample_expect("the mean of x", fabsf(total / WALKERS - 1) < 0.01F);
    return sample_finish();
}
