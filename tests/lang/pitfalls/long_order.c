/* Long streams keep their order across blocks, tiles and threads, in place and through views. */
#include "host.h"
#include "long_order.sk.h"

#include <float.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>

enum { ROWS = 1100, COLUMNS = 1001, LENGTH = ROWS * COLUMNS, ULPS_ALLOWED = 6 };

static float values[LENGTH];
static float first[LENGTH];
static float got[LENGTH];

static sk_stream *wrap(float *data) {
    return host_wrap(SK_FLOAT, sk_shape1(LENGTH), data);
}

static void require_first(const char *how) {
    for (size_t i = 0; i < LENGTH; i++)
        REQUIRE(got[i] == first[i], "%s, element %zu is %a, not %a", how, i, got[i], first[i]);
}

/* ---- Scans ---- */

static void check_accuracy(void) {
    REQUIRE_OK(k_sums(wrap(values), wrap(first)));
    double exact = 0;
    for (size_t i = 0; i < LENGTH; i++) {
        exact += values[i];
        REQUIRE(fabs(first[i] - exact) <= ULPS_ALLOWED * ldexp(FLT_EPSILON, ilogb(exact)),
                "prefix %zu is %.9g, not %.9g", i, first[i], exact);
    }
}

static void check_scan(void) {
    REQUIRE_OK(k_sums(wrap(values), wrap(got)));
    require_first("with other threads");
    memcpy(got, values, sizeof got);
    REQUIRE_OK(k_sums(wrap(got), wrap(got)));
    require_first("in place");
}

static void check_scan_of_views(void) {
    sk_stream *const large = sk_stream_new(SK_FLOAT, sk_shape2(ROWS + 2, COLUMNS + 3));
    sk_stream *const box = sk_view_box(large, sk_shape2(1, 2), sk_shape2(ROWS, COLUMNS));
    REQUIRE_OK(sk_stream_upload(box, values));
    REQUIRE_OK(k_sums(box, box));
    REQUIRE_OK(sk_stream_download(box, got));
    require_first("in a box");

    sk_stream *const tall = sk_stream_new(SK_FLOAT, sk_shape2(COLUMNS, ROWS));
    sk_stream *const turned = sk_view_transpose(tall);
    REQUIRE_OK(k_sums(host_wrap(SK_FLOAT, sk_shape2(ROWS, COLUMNS), values), turned));
    REQUIRE_OK(sk_stream_download(turned, got));
    require_first("transposed");
    sk_stream_free(large);
    sk_stream_free(box);
    sk_stream_free(tall);
    sk_stream_free(turned);
}

/* An output past the cache, which starts within a line of it. */
static void check_large_scan(void) {
    const size_t count = (size_t)5 << 20;
    float *const data = aligned_alloc(64, 2 * (count + 16) * sizeof *data);
    REQUIRE(data, "no memory");
    float *const out = data + count + 3;
    for (size_t i = 0; i < count; i++)
        data[i] = 1;
    REQUIRE_OK(k_sums(host_wrap(SK_FLOAT, sk_shape1(count), data),
                      host_wrap(SK_FLOAT, sk_shape1(count), out)));
    for (size_t i = 0; i < count; i++)
        REQUIRE(out[i] == (float)(i + 1), "prefix %zu of ones is %.9g", i, out[i]);
    size_t kept = 0;
    REQUIRE_OK(k_below(5e6F, host_wrap(SK_FLOAT, sk_shape1(count), out),
                       host_wrap(SK_FLOAT, sk_shape1(count), data + 1), &kept));
    REQUIRE(kept == 4999999, "%zu were kept", kept);
    for (size_t i = 1; i < count; i++)
        REQUIRE(data[i] == (i <= kept ? (float)i : 1), "element %zu is %.9g", i, data[i]);
    host_free_streams();
    free(data);
}

/* ---- Combiners ---- */

/* `low` and `where` have a shape that cuts `values` into boxes of `high` by `wide`. */
static void check_least(size_t high, size_t wide) {
    static int numbers[LENGTH];
    static int where[LENGTH];
    const sk_shape shape = sk_shape2(ROWS / high, COLUMNS / wide);
    for (int i = 0; i < LENGTH; i++)
        numbers[i] = i;
    REQUIRE_OK(k_least(host_wrap(SK_FLOAT, sk_shape2(ROWS, COLUMNS), values),
                       host_wrap(SK_INT, sk_shape2(ROWS, COLUMNS), numbers),
                       host_wrap(SK_FLOAT, shape, got), host_wrap(SK_INT, shape, where)));
    for (size_t i = 0; i < LENGTH; i++) {
        const size_t box = i / COLUMNS / high * (COLUMNS / wide) + i % COLUMNS / wide;
        const size_t chosen = (size_t)where[box];
        REQUIRE(chosen < LENGTH && got[box] == values[chosen] &&
                    chosen / COLUMNS / high == i / COLUMNS / high &&
                    chosen % COLUMNS / wide == i % COLUMNS / wide &&
                    (got[box] < values[i] || (got[box] == values[i] && chosen <= i)),
                "box %zu of %zu x %zu chose %zu over %zu", box, high, wide, chosen, i);
    }
}

/* The positions are `origin`, `origin + step` and so on. */
static void check_least_of_grid(size_t origin, size_t step) {
    sk_stream *const whole = sk_stream_grid(sk_shape1(origin + step * LENGTH));
    sk_stream *const rest = sk_view_box(whole, sk_shape1(origin), sk_shape1(step * LENGTH));
    sk_stream *const grid = sk_view_stride(rest, sk_shape1(step));
    memcpy(got, values, sizeof got);
    got[LENGTH - 70000] = got[LENGTH - 1] = -1;
    float low = 0;
    int where = 0;
    REQUIRE_OK(k_least(wrap(got), grid, host_wrap(SK_FLOAT, sk_shape1(1), &low),
                       host_wrap(SK_INT, sk_shape1(1), &where)));
    REQUIRE(low == -1 && (size_t)where == origin + step * (LENGTH - 70000),
            "the least is %g, at %d", low, where);
    sk_stream_free(grid);
    sk_stream_free(rest);
    sk_stream_free(whole);
}

/* ---- Pushes ---- */

static void check_pushes(void) {
    size_t wanted = 0;
    memcpy(first, values, sizeof first);
    for (size_t i = 0; i < LENGTH; i++)
        if (values[i] < 40)
            first[wanted++] = values[i];
    size_t count = 0;
    memcpy(got, values, sizeof got);
    REQUIRE_OK(k_below(40, wrap(got), wrap(got), &count));
    REQUIRE(count == wanted, "%zu were kept, not %zu", count, wanted);
    require_first("compacted in place");

    count = 0;
    got[1000] = -1;
    REQUIRE(k_below(40, wrap(values), host_wrap(SK_FLOAT, sk_shape1(1000), got), &count) ==
                    SK_ERROR_SHAPE &&
                count == wanted && got[1000] == -1,
            "a short output gave a count of %zu, not %zu", count, wanted);
    REQUIRE(k_below(40, wrap(got), wrap(first), &count) == SK_ERROR_ASSERT &&
                strstr(sk_last_error(), "x=1000"),
            "a failed check in the first block gave '%s'", sk_last_error());
}

/* A block pushes more than its thread's buffer holds. */
static void check_many_pushes(void) {
    static int numbers[LENGTH];
    size_t count = 0;
    REQUIRE_OK(k_count_up(sk_shape1(COLUMNS), ROWS, host_wrap(SK_INT, sk_shape1(LENGTH), numbers),
                          &count));
    REQUIRE(count == LENGTH, "%zu were pushed", count);
    for (int i = 0; i < LENGTH; i++)
        REQUIRE(numbers[i] == i, "element %d is %d", i, numbers[i]);
}

static void ignore(sk_status status, const char *message, void *context) {
    (void)status, (void)message, (void)context;
}

void host_test(void) {
    static const int counts[] = {1, 2, 3, 8};
    static const size_t boxes[][2] = {{ROWS, COLUMNS}, {1, COLUMNS}, {ROWS, 1}, {4, 7}, {550, 143}};
    sk_set_error_handler(ignore, NULL);
    for (uint32_t i = 0; i < LENGTH; i++)
        values[i] = 1 + (float)(i * 2654435761U >> 20) / 41;
    for (size_t i = 0; i < (host_uses_device() ? 1 : COUNT_OF(counts)); i++) {
        omp_set_num_threads(1);
        check_accuracy();
        omp_set_num_threads(counts[i]);
        check_scan();
        check_pushes();
        check_many_pushes();
        host_free_streams();
    }
    check_accuracy();
    check_scan_of_views();
    for (size_t i = 0; i < COUNT_OF(boxes); i++)
        check_least(boxes[i][0], boxes[i][1]);
    check_least_of_grid(0, 1);
    check_least_of_grid(5, 1);
    check_least_of_grid(0, 3);
    host_free_streams();
    check_large_scan();
}
