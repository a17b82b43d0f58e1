/* Blurs a random image with a kernel that is compiled for the radius on the command line. */
#include "sample.h"

#include <stdio.h>
#include <stdlib.h>
#include <streamjit.h>

enum { WIDTH = 1000, HEIGHT = 750, LARGEST_RADIUS = 20 };

static const char source[] = "kernel void blur(float image[][] : clamp, out float mean<>) {\n"
                             "    int2 p = instance().xy;\n"
                             "    for (int dy = -RADIUS; dy <= RADIUS; dy++)\n"
                             "        for (int dx = -RADIUS; dx <= RADIUS; dx++)\n"
                             "            mean += image[p.y + dy][p.x + dx];\n"
                             "    mean *= 1.0f / ((2 * RADIUS + 1) * (2 * RADIUS + 1));\n"
                             "}\n";

static int read_radius(int count, char **arguments) {
    char *end = "";
    const long radius = count > 1 ? strtol(arguments[1], &end, 10) : 2;
    if (count > 2 || *end || radius < 0 || radius > LARGEST_RADIUS) {
        fprintf(stderr, "usage: radius [RADIUS], from 0 to %d\n", LARGEST_RADIUS);
        exit(2);
    }
    return (int)radius;
}

int main(int count, char **arguments) {
    const int radius = read_radius(count, arguments);
    sample_start();
    const float *pixels = sample_random(SK_FLOAT, WIDTH * HEIGHT, 0, 1);
    float *expected = sample_array(SK_FLOAT, WIDTH * HEIGHT);
    while (sample_timing(SAMPLE_PLAIN))
        plain_blur(WIDTH, HEIGHT, radius, pixels, expected);

    char options[64];
    snprintf(options, sizeof options, "-target=cpu,scalar,cuda,opencl -D RADIUS=%d", radius);
    sk_program *program = sk_compile(source, options);
    if (!program)
        return EXIT_FAILURE;

    sk_stream *image = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), pixels);
    sk_stream *mean = sample_stream(SK_FLOAT, sk_shape2(HEIGHT, WIDTH), NULL);
    while (sample_timing(SAMPLE_KERNEL))
        sample_require(sk_call(program, "blur", (void *[]){image, mean}, 2));
    sample_compare("the image", mean, expected, (tolerance){.error = 1e-4});
    sk_program_free(program);
    return sample_finish();
}
