/* The peer and the problem of of_vectors.sk. */
#include "wide.h"

PEER(of_vectors) {
    ARRAY(0, const float3, normal);
    ARRAY(1, float3, ray);
    EACH (i, FEWER) {
        const float3 n = normal[i];
        const float twice = 2 * (ray[i].x * n.x + ray[i].y * n.y + ray[i].z * n.z);
        ray[i].x -= twice * n.x;
        ray[i].y -= twice * n.y;
        ray[i].z -= twice * n.z;
    };
}

FEATURE_SIZES();
ARRAYS(IN(FLOAT3, -0.5, 0.5, FEWER), IN_OUT(FLOAT3, -1, 1, FEWER));
CALL(of_vectors(STREAM(0), STREAM(1)));
PROBLEM(of_vectors, .allowed = {.error = 1e-5});
