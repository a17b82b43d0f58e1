/* Under -strict, math functions and sums give the bits that the scalar target gives. */
#include "host.h"
#include "strict.sk.h"

#include <string.h>

enum { ROWS = 77, COLUMNS = 1303, LENGTH = ROWS * COLUMNS };

typedef struct results {
    sk_float4 single[LENGTH];
    double wide[LENGTH];
    float sums[4];
} results;

static void compute(const char *target, float *x, results *out) {
    REQUIRE_OK(sk_use_target(target));
    const sk_shape shape = sk_shape2(ROWS, COLUMNS);
    REQUIRE_OK(k_functions(host_wrap(SK_FLOAT, shape, x), host_wrap(SK_FLOAT4, shape, out->single),
                           host_wrap(SK_DOUBLE, shape, out->wide)));
    const sk_shape shapes[] = {shape, sk_shape1(LENGTH), sk_shape1(33), sk_shape3(5, 1000, 3)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++)
        REQUIRE_OK(k_sum(host_wrap(SK_FLOAT, shapes[i], x), &out->sums[i]));
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return memcmp(a, b, size) == 0;
}

void host_test(void) {
    static float x[LENGTH];
    static results got;
    static results wanted;
    for (uint32_t i = 0; i < LENGTH; i++)
        x[i] = (float)(int32_t)(i * 2654435761U) / 2e7F;
    compute(sk_target(), x, &got);
    compute("scalar", x, &wanted);
    for (size_t i = 0; i < LENGTH; i++)
        REQUIRE(same_bits(&got.single[i], &wanted.single[i], sizeof *got.single) &&
                    same_bits(&got.wide[i], &wanted.wide[i], sizeof *got.wide),
                "a function of %a differs", x[i]);
    for (size_t i = 0; i < COUNT_OF(got.sums); i++)
        REQUIRE(got.sums[i] == wanted.sums[i], "sum %zu is %a, not %a", i, got.sums[i],
                wanted.sums[i]);
}
