/* Long sums are about as accurate as pairwise ones, and do not depend on the number of threads. */
#include "host.h"
#include "sums.sk.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>

enum { ULPS_ALLOWED = 4, LENGTH = 3000000 };

static void require_close(float got, double exact) {
    const double ulp = ldexp(FLT_EPSILON, ilogb(exact));
    REQUIRE(fabs(got - exact) <= ULPS_ALLOWED * ulp, "the sum is %.9g, %.1f ulp from %.9g", got,
            fabs(got - exact) / ulp, exact);
}

static void check_equal_terms(void) {
    float sum = 0;
    REQUIRE_OK(k_repeat(sk_shape1(1 << 25), 1, &sum));
    REQUIRE(sum == 1 << 25, "2^25 ones add up to %.9g", sum);
    const sk_shape shapes[] = {sk_shape1(10000000), sk_shape2(2000, 5000), sk_shape2(2000000, 5)};
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        REQUIRE_OK(k_repeat(shapes[i], 0.1F, &sum));
        require_close(sum, 1e7 * 0.1F);
    }
}

static void check_thread_counts(const sk_stream *terms, double exact) {
    static const int counts[] = {1, 2, 3, 8};
    float sums[COUNT_OF(counts)];
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        omp_set_num_threads(counts[i]);
        REQUIRE_OK(k_sum(terms, &sums[i]));
        REQUIRE(sums[i] == sums[0], "%d threads give %a, and one %a", counts[i], sums[i], sums[0]);
    }
    require_close(sums[0], exact);
}

void host_test(void) {
    check_equal_terms();

    float *terms = malloc(LENGTH * sizeof *terms);
    REQUIRE(terms, "no memory");
    double exact = 0;
    for (uint32_t i = 0; i < LENGTH; i++) {
        terms[i] = (float)(i * 2654435761U >> 8) / 1e5F;
        exact += terms[i];
    }
    check_thread_counts(host_wrap(SK_FLOAT, sk_shape1(LENGTH), terms), exact);
    check_thread_counts(host_wrap(SK_FLOAT, sk_shape3(10, 300, LENGTH / 3000), terms), exact);
    host_free_streams();
    free(terms);
}
