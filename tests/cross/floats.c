/* The library's floats where arithmetic truncates and estimates have 12 bits, as on an SPU. */
#include "floats.sk.h"
#include "host.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

enum { COUNT = 8192 };

static float xs[COUNT], ys[COUNT], results[COUNT];

static double rsqrt(double x) {
    return 1 / sqrt(x);
}

static double reference(int which, double x, double y) {
    switch (which) {
#define FUNCTION(number, name, low, high, ulps, call)                                              \
    case number:                                                                                   \
        return call;
#include "floats.def"
    default:
        return NAN;
    }
}

static sk_stream *stream_of(float *values) {
    return host_wrap(SK_FLOAT, sk_shape1(COUNT), values);
}

static bool is_accurate(int which, const char *name, double low, double high, double allowed) {
    for (uint32_t i = 0; i < COUNT; i++) {
        xs[i] = (float)(low + (high - low) * (i * 2654435761U) / 0x1p32);
        ys[i] = (float)(low + (high - low) * (i * i * 2246822519U + 77) / 0x1p32);
    }
    REQUIRE_OK(apply(which, stream_of(xs), stream_of(ys), stream_of(results)));
    host_free_streams();
    double worst = 0;
    for (int i = 0; i < COUNT; i++) {
        const double exact = reference(which, xs[i], ys[i]);
        const double error =
            fabs(results[i] - exact) / ldexp(FLT_EPSILON, ilogb(fmax(fabs(exact), FLT_MIN)));
        worst = error <= worst ? worst : isnan(error) ? INFINITY : error;
    }
    printf("%-6s %5.1f ulp\n", name, worst);
    return worst <= allowed;
}

static void check_exact_roots(void) {
    enum { ROOTS = 4096, SQRT = 7 };
    for (int i = 0; i < COUNT; i++)
        xs[i] = (float)(i % ROOTS * (i % ROOTS));
    REQUIRE_OK(apply(SQRT, stream_of(xs), stream_of(ys), stream_of(results)));
    for (int i = 0; i < COUNT; i++)
        REQUIRE(results[i] == (float)(i % ROOTS), "sqrt(%g) is %a", xs[i], results[i]);
}

void host_test(void) {
    bool passed = true;
#define FUNCTION(number, name, low, high, ulps, call)                                              \
    passed &= is_accurate(number, #name, low, high, ulps);
#include "floats.def"
    fflush(stdout);
    REQUIRE(passed, "a function is not accurate enough");
    check_exact_roots();
}
