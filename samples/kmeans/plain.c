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

void plain_kmeans(int limit, int n, const sk_float3 *points, int count, sk_float3 *centres,
                  int *clusters) {
    for (int round = 0, moved = 1; round < limit && moved > 0; round++) {
        double sums[count][4];
        memset(sums, 0, sizeof sums);
        moved = 0;
#pragma omp parallel for reduction(+ : sums[:count], moved)
        for (int i = 0; i < n; i++) {
            const int k = nearest_centre(points[i], count, centres);
            sums[k][0] += points[i].x;
            sums[k][1] += points[i].y;
            sums[k][2] += points[i].z;
            sums[k][3] += 1;
            moved += k != clusters[i];
            clusters[i] = k;
        }
        for (int k = 0; k < count; k++)
            if (sums[k][3] > 0)
                centres[k] =
                    (sk_float3){(float)(sums[k][0] / sums[k][3]), (float)(sums[k][1] / sums[k][3]),
                                (float)(sums[k][2] / sums[k][3])};
    }
}
