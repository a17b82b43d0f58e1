/* No update of a scatter array is lost and no element is torn, whatever its size and its memory. */
#include "collisions.sk.h"
#include "host.h"

#include <string.h>

enum { COUNT = 300007, MOST_BINS = 3000000 };

static int subscripts[COUNT];
static uint32_t bins[MOST_BINS];
static uint32_t expected[MOST_BINS];

/* Long runs of one subscript alternate with stretches of noise. */
static sk_stream *subscripts_below(size_t limit) {
    host_free_streams();
    memset(expected, 0, limit * sizeof *expected);
    for (size_t i = 0; i < COUNT; i++) {
        subscripts[i] = (int)((i / 5000 % 2 ? i / 5000 : i * 2654435761U >> 7) % limit);
        expected[subscripts[i]]++;
    }
    return host_wrap(SK_INT, sk_shape1(COUNT), subscripts);
}

static void check_counts(size_t size) {
    sk_stream *places = subscripts_below(size);
    memset(bins, 0, size * sizeof *bins);
    REQUIRE_OK(k_count(places, host_wrap(SK_UINT, sk_shape1(size), bins)));
    sk_stream *owned = host_owned_copy(SK_UINT, sk_shape1(size), bins);
    REQUIRE_OK(k_count_twice(places, owned));
    REQUIRE_OK(sk_stream_download(owned, bins));
    for (size_t i = 0; i < size; i++)
        REQUIRE(bins[i] == 3 * expected[i], "bin %zu of %zu is %u", i, size, bins[i]);
}

static void check_strided_counts(size_t size) {
    sk_stream *places = subscripts_below(size);
    memset(bins, 0, 2 * size * sizeof *bins);
    sk_stream *even = sk_view_stride(host_wrap(SK_UINT, sk_shape1(2 * size), bins), sk_shape1(2));
    REQUIRE_OK(k_count(places, even));
    REQUIRE_OK(sk_stream_free(even));
    for (size_t i = 0; i < 2 * size; i++)
        REQUIRE(bins[i] == (i % 2 ? 0 : expected[i / 2]), "bin %zu of %zu", i, 2 * size);
}

/* The sums are small integers, which floats add exactly. */
static void check_weights_in_views(size_t rows) {
    enum { PITCH = 13, MOST_ROWS = 2000 };
    static float padded[MOST_ROWS][PITCH];
    static float turned[10 * MOST_ROWS];
    sk_stream *places = subscripts_below(10 * rows);
    memset(padded, 0, sizeof padded);
    memset(turned, 0, sizeof turned);
    REQUIRE_OK(k_weigh(places, host_wrap_rows(SK_FLOAT, rows, 10, PITCH, padded)));
    sk_stream *owned = host_owned_copy(SK_FLOAT, sk_shape2(10, rows), turned);
    sk_stream *view = sk_view_transpose(owned);
    REQUIRE_OK(k_weigh(places, view));
    REQUIRE_OK(sk_stream_free(view));
    REQUIRE_OK(sk_stream_download(owned, turned));
    for (size_t i = 0; i < 10 * rows; i++) {
        const float sum = (float)(expected[i] * (i % 3));
        REQUIRE(padded[i / 10][i % 10] == sum && padded[i / 10][10] == 0, "padded bin %zu", i);
        REQUIRE(turned[i % 10 * rows + i / 10] == sum, "transposed bin %zu", i);
    }
}

static void check_whole_elements_win(void) {
    enum { SIZE = 7 };
    Record wide[SIZE];
    sk_int2 narrow[SIZE];
    sk_stream *places = subscripts_below(SIZE);
    REQUIRE_OK(k_overwrite(places, host_wrap(SK_TYPE_Record, sk_shape1(SIZE), wide),
                           host_wrap(SK_INT2, sk_shape1(SIZE), narrow)));
    for (int i = 0; i < SIZE; i++) {
        REQUIRE(narrow[i].x == narrow[i].y && subscripts[narrow[i].x] == i, "pair %d", i);
        for (int k = 0; k < 5; k++)
            REQUIRE(wide[i].numbers[k] == wide[i].numbers[0] && subscripts[wide[i].numbers[0]] == i,
                    "record %d", i);
    }
}

/* The array is its own input, and is read by subscript too. */
static void check_old_values(void) {
    host_free_streams();
    for (size_t i = 0; i < COUNT; i++)
        subscripts[i] = i % 2 ? 1001 : 2001;
    sk_stream *array = host_wrap(SK_INT, sk_shape1(COUNT - 1), subscripts);
    REQUIRE_OK(k_rotate(array, array));
    for (size_t i = 0; i < COUNT - 1; i++)
        REQUIRE(subscripts[i] == (i % 2 ? 2001 : 1001), "element %zu", i);
}

static void check_shared_destinations(void) {
    sk_stream *places = subscripts_below(1);
    REQUIRE(k_overwrite(places, host_wrap(SK_TYPE_Record, sk_shape1(1), bins),
                        host_wrap(SK_INT2, sk_shape1(1), bins + 4)) == SK_ERROR_ARGUMENT,
            "scatter arrays that share memory were taken");
}

void host_test(void) {
    static const size_t sizes[] = {1, 64, 65, 256, 257, 5000, 100000, MOST_BINS};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        check_counts(sizes[i]);
    check_strided_counts(50);
    check_strided_counts(MOST_BINS / 2);
    check_weights_in_views(3);
    check_weights_in_views(2000);
    check_whole_elements_win();
    check_old_values();
    check_shared_destinations();
}
