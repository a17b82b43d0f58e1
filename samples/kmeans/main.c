/* Finds the centres of some clouds of points, starting from one point of each. */
#include "kmeans.sk.h"
#include "sample.h"

#include <string.h>

enum { COUNT = 100000, CLOUDS = 27, LIMIT = 20 };

static const int no_cluster = -1;

/* The clouds are cubes on a lattice, with gaps between them. */
static sk_float3 *make_points(void) {
    sk_float3 *points = sample_random(SK_FLOAT3, COUNT, 0, 0.8);
    for (int i = 0; i < COUNT; i++) {
        const int x = i % 3;
        const int y = i / 3 % 3;
        const int z = i / 9 % 3;
        points[i] =
            (sk_float3){points[i].x + (float)x, points[i].y + (float)y, points[i].z + (float)z};
    }
    return points;
}

int main(void) {
    sample_start();
    const sk_float3 *cloud = make_points();
    sk_float3 expected_centres[CLOUDS];
    int *expected_clusters = sample_array(SK_INT, COUNT);
    while (sample_timing(SAMPLE_PLAIN)) {
        memcpy(expected_centres, cloud, sizeof expected_centres);
        memset(expected_clusters, no_cluster, COUNT * sizeof *expected_clusters);
        plain_lloyd(LIMIT, COUNT, cloud, CLOUDS, expected_centres, expected_clusters);
    }

    const sk_stream *points = sample_stream(SK_FLOAT3, sk_shape1(COUNT), cloud);
    sk_stream *centres = sample_stream(SK_FLOAT3, sk_shape1(CLOUDS), NULL);
    sk_stream *clusters = sample_stream(SK_INT, sk_shape1(COUNT), NULL);
    while (sample_timing(SAMPLE_KERNEL)) {
        sample_require(sk_stream_upload(centres, cloud));
        sample_require(sk_stream_fill(clusters, &no_cluster));
        sample_require(kmeans(LIMIT, points, centres, clusters));
    }
    sample_compare("a centre", centres, expected_centres, (tolerance){.error = 1e-4});
    sample_compare("a point's cluster", clusters, expected_clusters, (tolerance){0});
    return sample_finish();
}
