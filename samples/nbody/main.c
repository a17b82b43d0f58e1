/* Computes the accelerations in a random cloud of bodies. */
#include "nbody.sk.h"
#include "sample.h"

enum { COUNT = 3000 };

static const float softening = 0.01F;

int main(void) {
    sample_start();
    const sk_float4 *cloud = sample_random(SK_FLOAT4, COUNT, 0, 1);
    sk_float3 *expected = sample_array(SK_FLOAT3, COUNT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_gravity(COUNT, softening, cloud, expected);

    const sk_stream *bodies = sample_stream(SK_FLOAT4, sk_shape1(COUNT), cloud);
    sk_stream *accelerations = sample_stream(SK_FLOAT3, sk_shape1(COUNT), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(gravity(softening, bodies, bodies, accelerations));
    sample_compare("an acceleration", accelerations, expected, (tolerance){.error = 1e-4});
    return sample_finish();
}
