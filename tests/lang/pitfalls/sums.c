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

/* The terms, as rows of `width`, fold to a result of so many rows and columns. */
static void check_boxes(float *terms, size_t width, size_t rows, size_t columns) {
    enum { MOST_RESULTS = 30000 };
    static float sums[2][MOST_RESULTS];
    static const int counts[] = {1, 2, 3, 8};
    const size_t height = LENGTH / width;
    const sk_stream *input = host_wrap(SK_FLOAT, sk_shape2(height, width), terms);
    for (size_t i = 0; i < (host_uses_device() ? 1 : COUNT_OF(counts)); i++) {
        omp_set_num_threads(counts[i]);
        REQUIRE_OK(k_box_sums(input, host_wrap(SK_FLOAT, sk_shape2(rows, columns), sums[i > 0])));
        for (size_t at = 0; at < rows * columns; at++)
            REQUIRE(sums[i > 0][at] == sums[0][at], "%d threads change sum %zu", counts[i], at);
    }
    double last = 0;
    for (size_t y = height - height / rows; y < height; y++)
        for (size_t x = width - width / columns; x < width; x++)
            last += terms[y * width + x];
    require_close(sums[0][rows * columns - 1], last);
    host_free_streams();
}

/* The result is the first row of the input, and each sum must see that row's old value. */
static void check_result_in_input(void) {
    static float values[3][20000];
    for (size_t x = 0; x < COUNT_OF(values[0]); x++)
        values[0][x] = values[1][x] = values[2][x] = (float)x;
    REQUIRE_OK(k_box_sums(host_wrap(SK_FLOAT, sk_shape2(3, 20000), values),
                          host_wrap(SK_FLOAT, sk_shape2(1, 10000), &values[0][10000])));
    for (size_t x = 0; x < 10000; x++)
        REQUIRE(values[0][10000 + x] == (float)(12 * x + 3), "sum %zu is %g", x,
                values[0][10000 + x]);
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
    check_boxes(terms, 3, 1, 3);
    check_boxes(terms, 1000, 3, 500);
    check_boxes(terms, 100, 30000, 1);
    check_boxes(terms, 30000, 1, 30000);
    check_result_in_input();
    host_free_streams();
    free(terms);
}
