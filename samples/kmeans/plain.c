/* Lloyd's algorithm as C loops. */
#include "plain.h"

#include <math.h>
#include <string.h>

static int nearest_centre(sk_float3 point, int count, const sk_float3 *centres) {
    int nearest = 0;
    float least = INFINITY;
    for (int k = 0; k < count; k++) {
        const float dx = point.x - centres[k].x;
        const float dy = point.y - centres[k].y;
        const float dz = point.z - centres[k].z;
        const float square = dx * dx + dy * dy + dz * dz;
        nearest = square < least ? k : nearest;
        least = square < least ? square : least;
    }
    return nearest;
}

void plain_lloyd(int limit, int n, const sk_float3 *points, int count, sk_float3 *centres,
                 int *clusters) {
    for (int round = 0, moved = 1; round < limit && moved > 0; round++) {
        double sums[4 * count];
        memset(sums, 0, sizeof sums);
        moved = 0;
#pragma omp parallel for reduction(+ : sums[:4 * count], moved)
        for (int i = 0; i < n; i++) {
            const int k = nearest_centre(points[i], count, centres);
            double *sum = sums + 4 * (size_t)k;
            sum[0] += points[i].x;
            sum[1] += points[i].y;
            sum[2] += points[i].z;
            sum[3] += 1;
            moved += k != clusters[i];
            clusters[i] = k;
        }
        for (size_t k = 0; k < (size_t)count; k++) {
            const double *sum = sums + 4 * k;
            if (sum[3] > 0)
                centres[k] = (sk_float3){(float)(sum[0] / sum[3]), (float)(sum[1] / sum[3]),
                                         (float)(sum[2] / sum[3])};
        }
    }
}
