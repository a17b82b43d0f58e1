/* The peer and the problem of ray_cast.sk. Sizes: the image's side, spheres. */
#include "wide.h"

PEER(ray_cast) {
    const int side = size[0], count = size[1];
    const float pixel = 1 / (float)side;
    ARRAY(0, const float4, spheres);
    ARRAY(1, float, shade);
    EACH_2D (i, side, j, side) {
        const float u = (float)j * pixel - 0.5f, v = (float)i * pixel - 0.5f;
        const float z = 1 / sqrtf(u * u + v * v + 1), x = u * z, y = v * z;
        float nearest = 1e30f, light = 0;
        int hit = -1;
        for (int k = 0; k < count; k++) {
            const float4 s = spheres[k];
            const float b = x * s.x + y * s.y + z * s.z;
            const float d = b * b - (s.x * s.x + s.y * s.y + s.z * s.z) + s.w * s.w;
            if (d < 0)
                continue;
            const float t = b - sqrtf(d);
            if (t > 0 && t < nearest) {
                nearest = t;
                hit = k;
            }
        }
        if (hit >= 0)
            light = (x * spheres[hit].x + y * spheres[hit].y + z * spheres[hit].z - nearest) /
                    spheres[hit].w;
        shade[i * side + j] = light;
    };
}

FILL(fill_ray_cast) {
    float4 *spheres = (float4 *)arrays[0];
    COUNT (i, size[1]) {
        spheres[i].z += 3;
        spheres[i].w = 0.12f + 0.05f * spheres[i].w;
    }
}

SIZES((48, 12), (201, 37), (512, 100), (4096, 100));
ARRAYS(IN(FLOAT4, -1, 1, size[1]), OUT(FLOAT, size[0], size[0]));
CALL(ray_cast(STREAM(0), 1 / (float)size[0], STREAM(1)));
PROBLEM(ray_cast, .allowed = {.error = 1e-2, .outliers = 2e-3}, .fill = fill_ray_cast);
