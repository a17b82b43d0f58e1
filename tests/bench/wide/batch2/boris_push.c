/* The peer and the problem of boris_push.sk. Sizes: particles, cells on a side. */
#include "wide.h"

PEER(boris_push) {
    const int n = size[0], side = size[1];
    const float dt = 0.01f, tx = 0.5f * dt, ty = dt, tz = 1.5f * dt;
    const float s = 2 / (1 + tx * tx + ty * ty + tz * tz);
    ARRAY(0, const float3, electric);
    ARRAY(1, float3, x);
    ARRAY(2, float3, v);
    EACH (i, n) {
        const int cx = (int)(x[i].x * (float)side), cy = (int)(x[i].y * (float)side),
                  cz = (int)(x[i].z * (float)side);
        const float3 *e = &electric[((cz < side ? cz : 0) * side + (cy < side ? cy : 0)) * side +
                                    (cx < side ? cx : 0)];
        const float kx = 0.5f * dt * e->x, ky = 0.5f * dt * e->y, kz = 0.5f * dt * e->z;
        const float ax = v[i].x + kx, ay = v[i].y + ky, az = v[i].z + kz;
        const float bx = ax + ay * tz - az * ty, by = ay + az * tx - ax * tz,
                    bz = az + ax * ty - ay * tx;
        const float vx = ax + s * (by * tz - bz * ty) + kx, vy = ay + s * (bz * tx - bx * tz) + ky,
                    vz = az + s * (bx * ty - by * tx) + kz;
        const float px = x[i].x + dt * vx, py = x[i].y + dt * vy, pz = x[i].z + dt * vz;
        v[i].x = vx;
        v[i].y = vy;
        v[i].z = vz;
        x[i].x = px - floorf(px);
        x[i].y = py - floorf(py);
        x[i].z = pz - floorf(pz);
    };
}

SIZES((2000, 8), (50021, 21), (1 << 21, 32), (1 << 23, 64));
ARRAYS(IN(FLOAT3, -1, 1, size[1], size[1], size[1]), IN_OUT(FLOAT3, 0, 1, size[0]),
       IN_OUT(FLOAT3, -1, 1, size[0]));
CALL(boris_push(STREAM(0), (sk_float3){1, 2, 3}, 0.01f, STREAM(1), STREAM(2)));
PROBLEM(boris_push, .allowed = {.error = 1e-5, .outliers = 1e-4});
