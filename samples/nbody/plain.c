/* All pairs of bodies as a C loop. */
#include "plain.h"

#include <math.h>

void plain_gravity(int n, float softening, const sk_float4 *bodies, sk_float3 *accelerations) {
#pragma omp parallel for MAYBE_SIMD
    for (int i = 0; i < n; i++) {
        float ax = 0;
        float ay = 0;
        float az = 0;
        for (int j = 0; j < n; j++) {
            const float dx = bodies[j].x - bodies[i].x;
            const float dy = bodies[j].y - bodies[i].y;
            const float dz = bodies[j].z - bodies[i].z;
            const float inverse = 1 / sqrtf(dx * dx + dy * dy + dz * dz + softening);
            const float pull = bodies[j].w * inverse * inverse * inverse;
            ax += dx * pull;
            ay += dy * pull;
            az += dz * pull;
        }
        accelerations[i] = (sk_float3){ax, ay, az};
    }
}
